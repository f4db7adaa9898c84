#include "run/permissions.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACL "system.posix_acl_access"

/* Some file systems have no modes to set. */
static int set_mode(int fd, mode_t mode) {
    return fchmod(fd, mode) == 0 || errno == EPERM || errno == ENOTSUP ? 0 : errno;
}

static bool lacks_acl(int failure) {
    return failure == ENODATA || failure == ENOTSUP;
}

/* With an ACL the group's bits mean something else, and a new file may have got one from its folder. */
static bool keep_acl(int fd, int folder, const char *path) {
    const int old = openat(folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (old < 0)
        return false;
    char acl[XATTR_SIZE_MAX];
    const ssize_t size = fgetxattr(old, ACL, acl, sizeof acl);
    const bool is_kept = size >= 0 ? fsetxattr(fd, ACL, acl, (size_t)size, 0) == 0
                                   : lacks_acl(errno) && (fremovexattr(fd, ACL) == 0 || lacks_acl(errno));
    close(old);
    return is_kept;
}

int gfxd_keep_permissions(int fd, int folder, const char *path, const struct stat *old) {
    struct stat own, name;
    if (fstat(fd, &own) != 0 || fstatat(folder, path, &name, AT_SYMLINK_NOFOLLOW) != 0)
        return errno;
    const bool is_ours = own.st_uid == old->st_uid;
    const bool has_group = (!is_ours && fchown(fd, old->st_uid, old->st_gid) == 0) ||
                           own.st_gid == old->st_gid || fchown(fd, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & ALLPERMS;
    /* Our bytes must not run with another user's rights, or with those of a file that a link leads to. */
    if (!is_ours || !has_group || S_ISLNK(name.st_mode))
        mode &= ~(mode_t)(S_ISUID | S_ISGID);
    if (!has_group || !keep_acl(fd, folder, path)) {
        const mode_t everyone = mode & mode >> 3 & S_IRWXO;
        mode = (mode & ~(mode_t)(S_IRWXG | S_IRWXO)) | everyone << 3 | everyone;
    }
    return set_mode(fd, mode);
}

/* The copy belongs to whoever makes it, and must not run with rights that the input did not give. */
int gfxd_copy_mode(gfxd_client *client, int fd, const struct stat *input) {
    struct stat own;
    if (fstat(fd, &own) != 0)
        return errno;
    const mode_t lost =
        (own.st_uid != input->st_uid ? S_ISUID : 0U) | (own.st_gid != input->st_gid ? S_ISGID : 0U);
    if (input->st_mode & lost)
        gfxd_say(
            client,
            "the copy has another owner or group than the input, and so is not set-uid or set-gid for that");
    return set_mode(fd, input->st_mode & ALLPERMS & ~lost);
}
