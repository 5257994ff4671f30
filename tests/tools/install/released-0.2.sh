# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# shellcheck disable=SC2154 # from common.sh
# What release 0.2.0, 44a43ac, left on a host. Hosts have this, so it must never change.

prefix=/opt/prefix
vendors=/etc/OpenCL/vendors

# The host before that release. $owner is the number of a user, and of a group.
plant_site() {
	plant_vendors
	packaging/copy-tree "$package" $prefix/lib/aclhost
	make_bsp /opt/acme libacme_acme_a10_mmd.so
	mkdir -p /opt/{17.1/share/lib/perl/acl,links} $vendors
	echo '"/installed_packages"' >/opt/17.1/share/lib/perl/acl/Command.pm
	printf '%s\r\n' /opt/acme/linux64/lib/libacme_acme_a10_mmd.so /opt/acme/libhelper.so >"$boards/acme.fcd"
	chmod 640 "$boards/acme.fcd"
	echo /opt/a10/linux64/lib/libaltera_a10_ref_mmd.so.1 >/opt/links/kit
	ln -s ../../../links/kit "$boards/link.fcd"
	printf /opt/other/libstray_mmd.so >"$boards/aclhost.fcd"
	printf '/opt/a10\n/opt/gone\n' >/opt/links/list
	ln -s /opt/links/list /opt/17.1/installed_packages
	chmod 664 "$boards/installed_packages"
	printf libalteracl.so >$vendors/Altera.icd
	printf '/opt/17.1/host/linux64/lib/libalteracl.so\r\n' >$vendors/by-hand.icd
	echo libcpu.so >$vendors/cpu.icd
	fake_runtime /opt/runtime/libalteracl.so 19.1
	chown -h "$owner:$owner" "$boards"/{acme.fcd,installed_packages} $vendors/by-hand.icd
}

# left MODE OWNER FILE: writes stdin there, with $owner in place of user 65534.
left() {
	rm -f "$3"
	sed -z "s/<CR>/\r/g; s/<NO-NEWLINE>\n//; s/65534/$owner/g" >"$3"
	chown "${2/65534/$owner}:${2/65534/$owner}" "$3"
	chmod "$1" "$3"
}

# All below is what the release's own tool wrote, on a host with a kit, a 520N and a third card.

# The board file of: adopt --yes BSP
plant_0_2_board() {
	mkdir -m 755 /etc/aclhost
	left 644 0 /etc/aclhost/acme_a10.board <<-'END'
		# A board for aclhost. After a change, run 'aclhost install'.
		family = arria10
		device = any
		subsystem = 1234:0a10
		class = 120001
		memory = 8 GiB
		temperature = yes
		package = acme_a10
		description = Acme a10 card
		vendor = Acme Boards
		library = acme_acme_a10
		fpga = *10A?115*
		bsp = /opt/acmebsp
	END
}

# After plant_site: install --enable-520n --sdk /opt/17.1 --runtime /opt/runtime/libalteracl.so,
# then that adopt, then install with ACL_BOARD_VENDOR_PATH='/opt/site\x41 1/boards'.
plant_0_2() {
	rm /etc/OpenCL/vendors/by-hand.icd
	rm '/opt/Intel/OpenCL/Boards/any name.fcd'
	rm /opt/Intel/OpenCL/Boards/bitt.fcd
	rm /opt/Intel/OpenCL/Boards/link.fcd
	left 644 0 /etc/OpenCL/vendors/Altera.icd <<-'END'
		/opt/runtime/libalteracl.so
	END
	left 644 0 /etc/modprobe.d/aclhost-boards.conf <<-'END'
		# Made from /etc/aclhost by 'aclhost install', which overwrites changes.
		options aclhost boards="acme_a10|acme_a10|Acme a10 card|Acme Boards|1:ffffffff:1234:a10:120001:2000:1:0:0;"
		alias pci:v00001172d*sv00001234sd00000A10bc12sc*i01* aclhost
	END
	left 644 0 /etc/modprobe.d/aclhost-vendor.conf <<-'END'
		# Written by 'aclhost install'; 'aclhost uninstall' removes it.
		blacklist aclpci_a10_ref_drv
	END
	left 644 0 /etc/modprobe.d/aclhost.conf <<-'END'
		options aclhost enable_520n=1
	END
	left 644 0 /opt/17.1/installed_packages <<-'END'
		/opt/prefix/lib/aclhost/14.1
		/opt/a10
	END
	left 644 0 /opt/Intel/OpenCL/Boards/aclhost.fcd <<-'END'
		/opt/prefix/lib/aclhost/linux64/lib/libaclhost_mmd_14.so
	END
	left 640 65534 /opt/Intel/OpenCL/Boards/acme.fcd <<-'END'
		/opt/acme/libhelper.so<CR>
	END
	left 664 65534 /opt/Intel/OpenCL/Boards/installed_packages <<-'END'
		/opt/a10/ <CR>

		/opt/prefix/lib/aclhost
		/opt/520n<CR>
		/opt/other
	END
	left 644 0 /opt/Intel/OpenCL/installed_packages <<-'END'
		/opt/prefix/lib/aclhost
	END
	left 644 0 /opt/Intel/OpenCL_boards/mixed.fcd <<-'END'
		libother_mmd.so<NO-NEWLINE>
	END
	ln -s libaclhost_mmd_14.so /opt/prefix/lib/aclhost/linux64/lib/libacme_acme_a10_mmd.so
	mkdir -m 755 '/opt/site\x41 1'
	mkdir -m 755 '/opt/site\x41 1/boards'
	left 644 0 '/opt/site\x41 1/boards/aclhost.fcd' <<-'END'
		/opt/prefix/lib/aclhost/linux64/lib/libaclhost_mmd.so
	END
	left 644 0 '/opt/site\x41 1/boards/installed_packages' <<-'END'
		/opt/prefix/lib/aclhost
	END
	mkdir -m 700 /var/lib/aclhost
	left 644 0 /var/lib/aclhost/record <<-'END'
		folder /opt/Intel/OpenCL/Boards
		mode /opt/Intel/OpenCL/Boards/aclhost.fcd	0100644 0 0
		was /opt/Intel/OpenCL/Boards/aclhost.fcd	/opt/other/libstray_mmd.so
		took /opt/Intel/OpenCL/Boards/aclhost.fcd	/opt/other/libstray_mmd.so
		added /opt/Intel/OpenCL/Boards/aclhost.fcd	/opt/prefix/lib/aclhost/linux64/lib/libaclhost_mmd_14.so\x0a
		mode /etc/OpenCL/vendors/Altera.icd	0100644 0 0
		was /etc/OpenCL/vendors/Altera.icd	libalteracl.so
		took /etc/OpenCL/vendors/Altera.icd	libalteracl.so
		added /etc/OpenCL/vendors/Altera.icd	/opt/runtime/libalteracl.so\x0a
		mode /etc/OpenCL/vendors/by-hand.icd	0100644 65534 65534
		was /etc/OpenCL/vendors/by-hand.icd	/opt/17.1/host/linux64/lib/libalteracl.so\x0d\x0a
		took /etc/OpenCL/vendors/by-hand.icd	/opt/17.1/host/linux64/lib/libalteracl.so\x0d\x0a
		unloaded aclpci_a10_ref_drv
		mode /etc/modprobe.d/aclhost-vendor.conf	0
		added /etc/modprobe.d/aclhost-vendor.conf	# Written by 'aclhost install'; 'aclhost uninstall' removes it.\x0ablacklist aclpci_a10_ref_drv\x0a
		mode /opt/Intel/OpenCL_boards/mixed.fcd	0120777 0 0
		link /opt/Intel/OpenCL_boards/mixed.fcd	/opt/mixed
		was /opt/Intel/OpenCL_boards/mixed.fcd	/opt/gone/linux64/lib/libaltera_a10_ref_mmd.so\x0alibother_mmd.so
		took /opt/Intel/OpenCL_boards/mixed.fcd	/opt/gone/linux64/lib/libaltera_a10_ref_mmd.so\x0a
		mode /opt/Intel/OpenCL/Boards/any name.fcd	0100664 0 0
		was /opt/Intel/OpenCL/Boards/any name.fcd	 /opt/a10/linux64/lib/libaltera_a10_ref_mmd.so \x0d\x0a\x0d\x0a
		took /opt/Intel/OpenCL/Boards/any name.fcd	 /opt/a10/linux64/lib/libaltera_a10_ref_mmd.so \x0d\x0a
		mode /opt/Intel/OpenCL/Boards/bitt.fcd	0100644 0 0
		was /opt/Intel/OpenCL/Boards/bitt.fcd	/opt/520n/linux64/lib/libbitt_s10_pcie_mmd.so\x0a
		took /opt/Intel/OpenCL/Boards/bitt.fcd	/opt/520n/linux64/lib/libbitt_s10_pcie_mmd.so\x0a
		mode /opt/Intel/OpenCL/Boards/link.fcd	0120777 0 0
		link /opt/Intel/OpenCL/Boards/link.fcd	../../../links/kit
		was /opt/Intel/OpenCL/Boards/link.fcd	/opt/a10/linux64/lib/libaltera_a10_ref_mmd.so.1\x0a
		took /opt/Intel/OpenCL/Boards/link.fcd	/opt/a10/linux64/lib/libaltera_a10_ref_mmd.so.1\x0a
		mode /opt/Intel/OpenCL/Boards/installed_packages	0100664 65534 65534
		was /opt/Intel/OpenCL/Boards/installed_packages	/opt/a10/ \x0d\x0a\x0a/opt/gone\x0a/opt/520n\x0d\x0a/opt/other
		took /opt/Intel/OpenCL/Boards/installed_packages	/opt/gone\x0a
		added /opt/Intel/OpenCL/Boards/installed_packages	/opt/prefix/lib/aclhost\x0a
		mode /opt/Intel/OpenCL/installed_packages	0
		added /opt/Intel/OpenCL/installed_packages	/opt/prefix/lib/aclhost\x0a
		mode /opt/17.1/installed_packages	0120777 0 0
		link /opt/17.1/installed_packages	/opt/links/list
		was /opt/17.1/installed_packages	/opt/a10\x0a/opt/gone\x0a
		took /opt/17.1/installed_packages	/opt/gone\x0a
		added /opt/17.1/installed_packages	/opt/prefix/lib/aclhost/14.1\x0a
		alias /opt/prefix/lib/aclhost/linux64/lib/libacme_acme_a10_mmd.so
		mode /opt/Intel/OpenCL/Boards/acme.fcd	0100640 65534 65534
		was /opt/Intel/OpenCL/Boards/acme.fcd	/opt/acme/linux64/lib/libacme_acme_a10_mmd.so\x0d\x0a/opt/acme/libhelper.so\x0d\x0a
		took /opt/Intel/OpenCL/Boards/acme.fcd	/opt/acme/linux64/lib/libacme_acme_a10_mmd.so\x0d\x0a
		made /opt/site\x41 1
		made /opt/site\x41 1/boards
		folder /opt/site\x41 1/boards
		mode /opt/site\x5cx41 1/boards/aclhost.fcd	0
		added /opt/site\x5cx41 1/boards/aclhost.fcd	/opt/prefix/lib/aclhost/linux64/lib/libaclhost_mmd.so\x0a
		mode /opt/site\x5cx41 1/boards/installed_packages	0
		added /opt/site\x5cx41 1/boards/installed_packages	/opt/prefix/lib/aclhost\x0a
	END
}

# install --bsp /opt/a10 --to /opt/job
plant_0_2_bsp() {
	mkdir -m 755 /opt/job
	mkdir -m 755 /opt/job/aclhost
	left 644 0 /opt/job/aclhost/board_env.xml <<-'END'
		<?xml version="1.0"?>
		<board_env version="20.3" name="aclhost">
		  <hardware dir="hardware" default="a10gx"></hardware>
		  <platform name="linux64">
		    <mmdlib>%b/linux64/lib/libaclhost_mmd.so</mmdlib>
		    <linkflags>-L%b/linux64/lib</linkflags>
		    <linklibs>-l:libaclhost_mmd.so</linklibs>
		    <utilbindir>%b/linux64/libexec</utilbindir>
		  </platform>
		</board_env>
	END
	ln -s /opt/a10/hardware /opt/job/aclhost/hardware
	ln -s /opt/a10/ip /opt/job/aclhost/ip
	mkdir -m 755 /opt/job/aclhost/linux64
	mkdir -m 755 /opt/job/aclhost/linux64/lib
	ln -s /opt/prefix/lib/aclhost/linux64/lib/libaclhost_mmd.so /opt/job/aclhost/linux64/lib/libaclhost_mmd.so
	ln -s /opt/prefix/lib/aclhost/linux64/lib/libaclhost_mmd_14.so /opt/job/aclhost/linux64/lib/libaclhost_mmd_14.so
	ln -s libaclhost_mmd.so /opt/job/aclhost/linux64/lib/libacme_acme_a10_mmd.so
	ln -s libaclhost_mmd.so /opt/job/aclhost/linux64/lib/libaltera_a10_ref_mmd.so
	ln -s libaclhost_mmd.so /opt/job/aclhost/linux64/lib/libaltera_s10_ref_mmd.so
	ln -s libaclhost_mmd.so /opt/job/aclhost/linux64/lib/libbitt_s10_pcie_mmd.so
	ln -s libaclhost_mmd.so /opt/job/aclhost/linux64/lib/libnalla_pcie_mmd.so
	mkdir -m 755 /opt/job/aclhost/linux64/libexec
	ln -s /opt/prefix/lib/aclhost/linux64/libexec/diagnose /opt/job/aclhost/linux64/libexec/diagnose
	ln -s /opt/prefix/lib/aclhost/linux64/libexec/flash /opt/job/aclhost/linux64/libexec/flash
	ln -s /opt/prefix/lib/aclhost/linux64/libexec/initialize /opt/job/aclhost/linux64/libexec/initialize
	ln -s /opt/prefix/lib/aclhost/linux64/libexec/install /opt/job/aclhost/linux64/libexec/install
	ln -s /opt/prefix/lib/aclhost/linux64/libexec/program /opt/job/aclhost/linux64/libexec/program
	ln -s /opt/prefix/lib/aclhost/linux64/libexec/uninstall /opt/job/aclhost/linux64/libexec/uninstall
	mkdir -m 755 /opt/job/fcd
	left 644 0 /opt/job/fcd/aclhost.fcd <<-'END'
		/opt/job/aclhost/linux64/lib/libaclhost_mmd.so
	END
	left 644 0 /opt/job/fcd/installed_packages <<-'END'
		/opt/job/aclhost
	END
	left 644 0 /opt/job/modulefile <<-'END'
		#%Module1.0
		module-whatis "aclhost in place of one vendor BSP's library"
		setenv AOCL_BOARD_PACKAGE_ROOT /opt/job/aclhost
		setenv ACL_BOARD_VENDOR_PATH /opt/job/fcd
		prepend-path LD_LIBRARY_PATH /opt/job/aclhost/linux64/lib
		setenv AOCL_INSTALLED_PACKAGES_ROOT /opt/job/fcd
	END
}
