//go:build cgo && unix

// The functions of the header. Go's threads do not survive a fork, so a child must never enter Go.

#define _GNU_SOURCE
#include "flowtrace.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "_cgo_export.h"

static pid_t loader;
static char *library;

__attribute__((constructor)) static void loaded(void) {
  loader = getpid();
  Dl_info info;
  if (dladdr(&loader, &info) != 0) library = realpath(info.dli_fname, NULL);
}

static int forked(void) { return getpid() != loader; }

flowtrace_handle flowtrace_start(const char *request) { return forked() ? -1 : goStart((char *)request, library); }

const char *flowtrace_next(flowtrace_handle call, double seconds) {
  if (!forked()) return goNext(call, seconds);
  return "{\"event\":\"error\",\"usage\":true,\"text\":\"flowtrace cannot work in a process that was forked after "
         "its first use; start processes with spawn, as in multiprocessing.get_context('spawn'), or use threads\"}";
}

int flowtrace_close(flowtrace_handle handle, double seconds) { return forked() || goClose(handle, seconds); }

void flowtrace_free(void *array) { free(array); }
