# SPDX-License-Identifier: MIT
# Runs a script for the stand-in quartus_stp, with the part of ::quartus::jtag and
# ::quartus::insystem_source_probe that finds devices and reads probes.

namespace eval standin {
	set ::argv [lassign $::argv hardware ::argv0]
	# The word at the probe of the device with an open session.
	variable session {}

	proc fail {text} {
		return -code error "ERROR: $text"
	}

	# Returns a dictionary of the options. All that take a value are required.
	proc options {words valued {flags {}}} {
		set found {}
		while {[llength $words]} {
			set words [lassign $words name]
			if {$name in $flags} {
				dict set found $name 1
			} elseif {$name in $valued && [llength $words]} {
				set words [lassign $words value]
				dict set found $name $value
			} else {
				fail "Unknown or incomplete option: $name"
			}
		}
		foreach name $valued {
			if {![dict exists $found $name]} {
				fail "Missing required argument: $name"
			}
		}
		return $found
	}

	proc devices {options} {
		variable hardware
		if {![dict exists $hardware [dict get $options -hardware_name]]} {
			fail "The specified hardware is not found."
		}
		return [dict get $hardware [dict get $options -hardware_name]]
	}

	# Asking for the instances takes a session of its own, so both need the last one closed.
	proc probe {words} {
		variable session
		set options [options $words {-hardware_name -device_name}]
		set devices [devices $options]
		if {$session ne {}} {
			fail "There is already an active In-System Sources and Probes session started."
		}
		if {![dict exists $devices [dict get $options -device_name]]} {
			fail "The specified device is not found."
		}
		set word [dict get $devices [dict get $options -device_name]]
		if {$word eq {}} {
			fail "No In-System Sources and Probes instance was found."
		}
		return $word
	}

	proc need_session {} {
		variable session
		if {$session eq {}} {
			fail "No In-System Sources and Probes session has been started."
		}
	}
}

package provide ::quartus::jtag 1.0
package provide ::quartus::insystem_source_probe 1.0

proc load_package {name} {
	package require ::quartus::$name
}

proc get_hardware_names {} {
	if {![dict size $standin::hardware]} {
		standin::fail "No programming hardware is attached to the JTAG server."
	}
	return [dict keys $standin::hardware]
}

proc get_device_names {args} {
	return [dict keys [standin::devices [standin::options $args -hardware_name]]]
}

# Each instance is: index, source width, probe width, name. CADE is not the first, so that a
# script has to look for it.
proc get_insystem_source_probe_instance_info {args} {
	standin::probe $args
	return {{0 1 32 NONE} {1 0 32 CADE}}
}

proc start_insystem_source_probe {args} {
	set standin::session [standin::probe $args]
	return
}

proc end_insystem_source_probe {} {
	standin::need_session
	set standin::session {}
}

proc read_probe_data {args} {
	set options [standin::options $args -instance_index -value_in_hex]
	set index [dict get $options -instance_index]
	standin::need_session
	if {$index ni {0 1}} {
		standin::fail "The specified In-System Sources and Probes instance index is invalid."
	}
	set format [expr {[dict exists $options -value_in_hex] ? "%08X" : "%032b"}]
	return [format $format [expr {$index ? $standin::session : 0}]]
}

proc qexit {{how -success}} {
	exit [expr {$how ne "-success"}]
}

set argc [llength $argv]
set quartus(args) $argv
if {[catch {source $argv0}]} {
	puts $errorInfo
	exit 1
}
