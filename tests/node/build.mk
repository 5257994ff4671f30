# SPDX-License-Identifier: MIT

.PHONY: node-test-parts slurm-test-parts
test-all-parts: node-test-parts
test-release-parts: slurm-test-parts

node-test-parts:
	@tests/vm/deps packages node
	@tests/vm/deps debs node-exporter prometheus-node-exporter
	@tests/vm/deps debs podman podman crun uidmap

slurm-test-parts: node-test-parts
	@tests/vm/deps debs slurm munge slurmctld slurmd slurm-client
	@tests/vm/deps root newer-slurm trixie munge slurmctld slurmd slurm-client libelf1 libexpat1 \
		libglib2.0-0t64 libkmod2 libpci3 bsdutils
