#include "core/support/file.h"

#include "core/support/base.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(Buffer *error, const char *path) {
    buffer_printf(error, "%s: %s", path, strerror(errno));
    return false;
}

static bool read_all(int descriptor, Buffer *contents) {
    struct stat status;
    size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    size_t start = contents->length;
    while (MAX(expected, contents->length - start) <= FILE_SIZE_LIMIT) {
        buffer_reserve(contents, contents->length == start ? expected + 8192 : 4096);
        ssize_t got = read(descriptor, contents->data + contents->length,
                           contents->capacity - contents->length - 1);
        if (got > 0)
            contents->length += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return got == 0;
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, Buffer *contents, Buffer *error) {
    bool standard = strcmp(path, "-") == 0;
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail(error, path);
    bool ok = read_all(descriptor, contents) || fail(error, standard ? "standard input" : path);
    if (!ok && errno == EFBIG)
        buffer_printf(error, " (the limit is %zu GiB)", FILE_SIZE_LIMIT >> 30);
    if (!standard)
        close(descriptor);
    buffer_text(contents);
    return ok;
}

bool file_write_all(int descriptor, const void *bytes, size_t size) {
    for (const char *next = bytes; size;) {
        ssize_t written = write(descriptor, next, size);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            next += written;
            size -= (size_t)written;
        }
    }
    return true;
}

static bool write_and_close(int descriptor, const void *bytes, size_t size) {
    if (descriptor < 0)
        return false;
    bool written = file_write_all(descriptor, bytes, size);
    int cause = errno;
    bool closed = close(descriptor) == 0;
    if (!written)
        errno = cause;
    return written && closed;
}

// `old` describes the file that is there, or is NULL.
static bool replace(const char *path, const struct stat *old, const void *bytes, size_t size) {
    if (old && access(path, W_OK) != 0)
        return false;
    Buffer temporary = {0};
    buffer_printf(&temporary, "%s.%ld.part", path, (long)getpid());
    // An interrupt waits until the temporary file is gone.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int descriptor = open(buffer_text(&temporary), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0666);
    if (descriptor >= 0 && old)
        fchmod(descriptor, old->st_mode & 0777);
    bool ok = write_and_close(descriptor, bytes, size) && rename(temporary.data, path) == 0;
    int cause = errno;
    if (!ok)
        unlink(temporary.data);
    sigprocmask(SIG_SETMASK, &before, NULL);
    buffer_free(&temporary);
    errno = cause;
    return ok;
}

bool file_write(const char *path, const void *bytes, size_t size, Buffer *error) {
    if (strcmp(path, "-") == 0)
        return (fflush(stdout) == 0 && file_write_all(STDOUT_FILENO, bytes, size)) ||
               fail(error, "standard output");
    struct stat old;
    if (stat(path, &old) != 0)
        return replace(path, NULL, bytes, size) || fail(error, path);
    // Devices and pipes cannot be replaced, and a link must keep pointing at its file.
    char real[PATH_MAX];
    if (!S_ISREG(old.st_mode) || !realpath(path, real))
        return write_and_close(open(path, O_WRONLY | O_TRUNC), bytes, size) || fail(error, path);
    return replace(real, &old, bytes, size) || fail(error, path);
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_can_write(const char *path, Buffer *error) {
    if (file_is_folder(path)) {
        errno = EISDIR;
        return fail(error, path);
    }
    if (strcmp(path, "-") == 0 || access(path, W_OK) == 0)
        return true;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(path) - path), path);
    return (errno == ENOENT && access(folder, W_OK) == 0) || fail(error, path);
}

bool file_make_folder(const char *path, Buffer *error) {
    Buffer prefix = {0};
    bool ok = true;
    for (size_t end = 0; ok && path[end];) {
        end += 1 + strcspn(path + end + 1, "/");
        prefix.length = 0;
        buffer_write(&prefix, path, end);
        ok = mkdir(buffer_text(&prefix), 0777) == 0 || errno == EEXIST || fail(error, path);
    }
    buffer_free(&prefix);
    if (ok && !file_is_folder(path)) {
        errno = ENOTDIR;
        return fail(error, path);
    }
    return ok && (access(path, W_OK) == 0 || fail(error, path));
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool file_has_ending(const char *name, const char *const *endings) {
    size_t length = strlen(name);
    for (; *endings; endings++)
        if (length >= strlen(*endings) && !strcasecmp(name + length - strlen(*endings), *endings))
            return true;
    return false;
}

bool file_list(Arena *arena, const char *path, const char *const *endings, PathList *paths,
               Buffer *error) {
    struct stat status;
    bool standard = strcmp(path, "-") == 0;
    if (!standard && stat(path, &status) != 0)
        return fail(error, path);
    if (standard || !S_ISDIR(status.st_mode)) {
        VEC_PUSH(arena, paths, path);
        return true;
    }
    char *roots[] = {arena_strdup(arena, path), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL, by_name);
    bool ok = walk || fail(error, path);
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            errno = entry->fts_errno;
            ok = fail(error, entry->fts_path);
        } else if (entry->fts_info == FTS_F && file_has_ending(entry->fts_name, endings)) {
            VEC_PUSH(arena, paths, arena_strdup(arena, entry->fts_path));
        }
    }
    if (walk)
        fts_close(walk);
    return ok;
}

const char *file_program_folder(Arena *arena) {
    char path[PATH_MAX];
    return realpath("/proc/self/exe", path)
               ? arena_strndup(arena, path, (size_t)(strrchr(path, '/') - path))
               : ".";
}
