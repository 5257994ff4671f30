# SPDX-License-Identifier: MIT
# For quartus_stp -t: lists each cable, its devices, and the CABLE_ID that each device shows.
# It is built into the library, and cable.c draws the conclusions.
#
#   aclhost-cable NAME
#   aclhost-device CABLE_ID|- @INDEX: NAME
#   aclhost-error WHY A LIST IS MISSING

load_package jtag
load_package insystem_source_probe

proc read_cable_id {cable device} {
	set target [list -hardware_name $cable -device_name $device]
	foreach instance [get_insystem_source_probe_instance_info {*}$target] {
		lassign $instance index source_width probe_width name
		if {$name ne "CADE"} {
			continue
		}
		start_insystem_source_probe {*}$target
		if {[catch {read_probe_data -instance_index $index -value_in_hex} id]} {
			set id -
		}
		end_insystem_source_probe
		return $id
	}
	return -
}

# These commands raise an error where there is nothing to list.
proc list_from {script} {
	if {[catch {uplevel 1 $script} result]} {
		puts "aclhost-error [string trim $result]"
		return {}
	}
	return $result
}

foreach cable [list_from get_hardware_names] {
	puts "aclhost-cable $cable"
	foreach device [list_from {get_device_names -hardware_name $cable}] {
		if {[catch {read_cable_id $cable $device} id]} {
			set id -
		}
		puts "aclhost-device $id $device"
	}
}
