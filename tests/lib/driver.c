// SPDX-License-Identifier: MIT
#include "tests/lib/driver.h"

#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/pci_regs.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/model/control.h"

#define HUGE_PAGE (2 * MIB)

const char *board_name(void)
{
	const char *name = getenv("ACLHOST_TEST_BOARD");

	if (!name)
		errx(2, "set ACLHOST_TEST_BOARD to a name from 'aclhost list'");
	return name;
}

static int open_node(int mode)
{
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "/dev/%s", board_name());
	fd = open(path, mode | O_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

int open_board(void)
{
	return open_node(O_RDWR);
}

int open_board_to_read(void)
{
	return open_node(O_RDONLY);
}

int claim_board(void)
{
	struct aclhost_claim reply;
	int fd = open_board();
	int result = fd < 0 ? fd : claim(fd, 10000, &reply);

	if (!result && !reply.fault)
		return fd;
	close(fd);
	return result ?: -EIO;
}

int call(int fd, unsigned long command, void *argument)
{
	return ioctl(fd, command, argument) ? -errno : 0;
}

int claim(int fd, uint32_t timeout_ms, struct aclhost_claim *reply)
{
	*reply = (struct aclhost_claim){ .size = sizeof(*reply), .timeout_ms = timeout_ms };
	return call(fd, ACLHOST_IOCTL_CLAIM, reply);
}

struct aclhost_info info_of(int fd)
{
	struct aclhost_info info = { .size = sizeof(info) };

	if (call(fd, ACLHOST_IOCTL_GET_INFO, &info))
		err(1, "GET_INFO");
	return info;
}

static int transfer(int fd, uint32_t flags, uint64_t offset, const void *data, uint64_t length)
{
	struct aclhost_transfer request = { sizeof(request), flags, (uintptr_t)data, offset,
					    length };

	return call(fd, ACLHOST_IOCTL_TRANSFER, &request);
}

int to_board(int fd, uint64_t offset, const void *data, uint64_t length)
{
	return transfer(fd, ACLHOST_TRANSFER_WRITE, offset, data, length);
}

int from_board_checked(int fd, uint64_t offset, void *data, uint64_t length)
{
	return transfer(fd, ACLHOST_TRANSFER_CHECKED, offset, data, length);
}

int from_board(int fd, uint64_t offset, void *data, uint64_t length)
{
	return transfer(fd, 0, offset, data, length);
}

static int registers(int fd, uint32_t flags, uint32_t offset, const void *data, uint32_t length)
{
	struct aclhost_registers request = {
		.size = sizeof(request),
		.flags = flags,
		.data = (uintptr_t)data,
		.space = ACLHOST_SPACE_KERNEL,
		.offset = offset,
		.length = length,
	};

	return call(fd, ACLHOST_IOCTL_REGISTERS, &request);
}

int read_kernel(int fd, uint32_t offset, void *data, uint32_t length)
{
	return registers(fd, 0, offset, data, length);
}

int write_kernel(int fd, uint32_t offset, const void *data, uint32_t length)
{
	return registers(fd, ACLHOST_REGISTERS_WRITE, offset, data, length);
}

int wait_kernel(int fd, uint32_t timeout_ms)
{
	struct aclhost_wait request = { .size = sizeof(request), .timeout_ms = timeout_ms };

	return call(fd, ACLHOST_IOCTL_WAIT_KERNEL, &request);
}

int poll_board(int fd, int timeout_ms)
{
	struct pollfd events = { .fd = fd, .events = POLLIN };

	return poll(&events, 1, timeout_ms) < 0 ? -errno : events.revents;
}

/* The harness's timeout bounds this. */
void await_lock(pid_t pid)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	while (!strstr(attribute(path), ") D "))
		usleep(1000);
}

bool round_trip(int fd)
{
	static _Alignas(PAGE) unsigned char sent[192 * KIB], received[sizeof(sent)];
	static uint64_t round;
	const size_t length = sizeof(sent) - 1;

	for (size_t offset = 0; offset < 2; offset++) {
		fill_random(sent, length, ++round << 32 | (uint64_t)getpid());
		if (to_board(fd, offset, sent, length) ||
		    from_board(fd, offset, received, length) || memcmp(sent, received, length) != 0)
			return false;
	}
	return true;
}

static void attribute_path(char full[PATH_MAX], const char *path)
{
	if (path[0] == '/')
		snprintf(full, PATH_MAX, "%s", path);
	else
		snprintf(full, PATH_MAX, "/sys/class/aclhost/%s/%s", board_name(), path);
}

int write_attribute(const char *path, const char *text)
{
	char full[PATH_MAX];
	int fd, result;

	attribute_path(full, path);
	fd = open(full, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	result = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return result;
}

int rebind(int fd)
{
	struct aclhost_info info = info_of(fd);
	struct aclhost_claim reply;

	close(fd);
	if (bind_board(&info, "unbind") || bind_board(&info, "bind"))
		return -1;
	fd = open_board();
	return claim(fd, 0, &reply) ?: fd;
}

int begin_jtag_with(int fd, uint32_t flags, int grant)
{
	struct aclhost_jtag request = { .size = sizeof(request), .flags = flags, .grant = grant };
	int guard = ioctl(fd, ACLHOST_IOCTL_BEGIN_JTAG, &request);

	return guard < 0 ? -errno : guard;
}

int begin_jtag(int fd)
{
	return begin_jtag_with(fd, 0, 0);
}

int end_jtag(int guard)
{
	return call(guard, ACLHOST_IOCTL_END_JTAG, NULL);
}

#define CONFIG_WORDS (PCI_CFG_SPACE_EXP_SIZE / 4)

static void read_port(uint32_t config[CONFIG_WORDS])
{
	char path[128];
	int fd;

	snprintf(path, sizeof(path), "/sys/class/aclhost/%s/device/../config", board_name());
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (read(fd, config, PCI_CFG_SPACE_EXP_SIZE) != PCI_CFG_SPACE_EXP_SIZE)
		abort();
	close(fd);
}

uint16_t port_express(unsigned int reg)
{
	uint32_t config[CONFIG_WORDS] = { 0 }, at;

	read_port(config);
	at = config[PCI_CAPABILITY_LIST / 4] & 0xff;
	while (at && (config[at / 4] & 0xff) != PCI_CAP_ID_EXP)
		at = config[at / 4] >> 8 & 0xff;
	return (uint16_t)(config[(at + reg) / 4] >> reg % 4 * 8);
}

uint32_t port_aer(unsigned int reg)
{
	uint32_t config[CONFIG_WORDS] = { 0 }, at = PCI_CFG_SPACE_SIZE;

	read_port(config);
	while (at && PCI_EXT_CAP_ID(config[at / 4]) != PCI_EXT_CAP_ID_ERR)
		at = PCI_EXT_CAP_NEXT(config[at / 4]);
	return config[(at + reg) / 4];
}

bool link_loss_is_masked(void)
{
	return port_aer(PCI_ERR_UNCOR_MASK) & PCI_ERR_UNC_SURPDN;
}

int bind_board(const struct aclhost_info *info, const char *action)
{
	char path[64], address[32];

	snprintf(path, sizeof(path), "/sys/bus/pci/drivers/aclhost/%s", action);
	snprintf(address, sizeof(address), "%04x:%02x:%02x.%x", info->pci_domain, info->pci_bus,
		 info->pci_devfn >> 3, info->pci_devfn & 7);
	return write_attribute(path, address);
}

const char *attribute(const char *path)
{
	static char text[128];
	char full[PATH_MAX];
	FILE *file;

	attribute_path(full, path);
	file = fopen(full, "re");
	if (!file || !fgets(text, sizeof(text), file))
		err(1, "%s", full);
	fclose(file);
	text[strcspn(text, "\n")] = '\0';
	return text;
}

uint64_t statistic(const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "statistics/%s", name);
	return strtoull(attribute(path), NULL, 10);
}

/* Each modelled board has a bus to itself, counted from 1. The answer outlasts the node. */
static unsigned int model_index(void)
{
	static unsigned int bus;

	if (!bus) {
		int fd = open_board();

		bus = info_of(fd).pci_bus;
		close(fd);
	}
	return bus - 1;
}

uint64_t knob(const char *name)
{
	uint64_t value;

	if (model_get(model_index(), name, &value))
		exit(1);
	return value;
}

void set_knob(const char *name, uint64_t value)
{
	if (model_set(model_index(), name, value))
		exit(1);
}

uint64_t test_seed(void)
{
	return strtoull(getenv("ACLHOST_TEST_SEED") ?: "1", NULL, 0);
}

/* SplitMix64 */
uint64_t next_random(uint64_t *state)
{
	uint64_t value = *state += 0x9e3779b97f4a7c15;

	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}

/* No two words are alike, so a misplaced block shows. */
void fill_random(void *data, size_t size, uint64_t seed)
{
	uint64_t word = next_random(&seed), step = next_random(&seed) | 1;
	unsigned char *bytes = data;

	for (; size >= sizeof(word); size -= sizeof(word), bytes += sizeof(word), word += step)
		memcpy(bytes, &word, sizeof(word));
	memcpy(bytes, &word, size);
}

static unsigned char *map_guarded(size_t size, int advice)
{
	unsigned char *start = mmap(NULL, size + 2 * HUGE_PAGE, PROT_NONE,
				    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (start == MAP_FAILED)
		err(1, "mmap");
	start += HUGE_PAGE - (uintptr_t)start % HUGE_PAGE;
	if (mprotect(start, size, PROT_READ | PROT_WRITE))
		err(1, "mprotect");
	madvise(start, size, advice);
	return start;
}

unsigned char *map_small_pages(size_t size)
{
	return map_guarded(size, MADV_NOHUGEPAGE);
}

unsigned char *map_huge_pages(size_t size)
{
	return map_guarded(size, MADV_HUGEPAGE);
}
