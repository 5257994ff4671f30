// SPDX-License-Identifier: MIT
#include "tools/lib/node_access.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/lib/text.h"

#define DENIED "no permission to read and write its node"
#define GROUP_MAY_USE (S_IRGRP | S_IWGRP)

static bool is_member(const struct passwd *user, const struct group *group)
{
	for (char *const *member = group->gr_mem; *member; member++)
		if (!strcmp(*member, user->pw_name))
			return true;
	return user->pw_gid == group->gr_gid;
}

static void explain_group(gid_t gid, struct error *error)
{
	const struct passwd *user = getpwuid(geteuid());
	const struct group *group = getgrgid(gid);

	if (!user || !group)
		error_format(error, "give the container or the job that group",
			     DENIED ", which belongs to group %u", gid);
	else if (is_member(user, group))
		error_format(error, "log in again",
			     DENIED ", because this session began before %s joined the group %s",
			     user->pw_name, group->gr_name);
	else
		error_format(error,
			     NEXT_STEP("run 'sudo usermod -aG %s %s', and log in again",
				       group->gr_name, user->pw_name),
			     DENIED ", because %s is not in the group %s", user->pw_name,
			     group->gr_name);
}

static void explain_denial(const char *path, struct error *error)
{
	struct stat node;

	/* A cgroup answers EPERM, whatever the node's mode. */
	if (stat(path, &node) || !access(path, R_OK | W_OK) || errno != EACCES)
		error_format(error, "ask the scheduler for it, or pass it in",
			     DENIED ", because this job or container was not given the board");
	else if (!node.st_gid || (node.st_mode & GROUP_MAY_USE) != GROUP_MAY_USE)
		error_format(
			error,
			"unless the operator wants that, apply aclhost's udev rule with 'sudo udevadm trigger --settle --subsystem-match=aclhost'",
			DENIED ", which is open to no group of users");
	else
		explain_group(node.st_gid, error);
}

void explain_node(const struct board_id *id, int result, struct error *error)
{
	if (result == -EACCES)
		explain_denial(PATH("/dev/%s", id->name), error);
	else if (result == -EPROTO)
		error_advise(error, "when no job runs, run 'sudo aclhost install' on the host");
	else if (result == -ENOENT)
		error_format(
			error,
			"in a container pass this node in, and on the host, when no job runs, run 'sudo rmmod aclhost' and 'sudo modprobe aclhost'",
			"its node is missing from /dev");
}
