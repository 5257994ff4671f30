# SPDX-License-Identifier: MIT
# For the tests of the stand-ins: prints the word at each probe CADE.
load_package insystem_source_probe
foreach cable [get_hardware_names] {
	foreach device [get_device_names -hardware_name $cable] {
		set where [list -hardware_name $cable -device_name $device]
		if {[catch {get_insystem_source_probe_instance_info {*}$where} instances]} {
			continue
		}
		set index [lindex [lsearch -index 3 -inline $instances CADE] 0]
		start_insystem_source_probe {*}$where
		puts "$cable $device [read_probe_data -instance_index $index -value_in_hex]"
		end_insystem_source_probe
	}
}
