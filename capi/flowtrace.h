/* flowtrace as a C library. Requests and events are JSON in UTF-8, which docs/c.md describes.
 *
 * Any thread may call any function, but a call serves one thread at a time. In a child made by fork after the
 * library was loaded, every request ends with an error. */

#ifndef FLOWTRACE_H
#define FLOWTRACE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A handle stands for a call or a field until it is closed. It is never 0, and is never used again. */
typedef int64_t flowtrace_handle;

/* Starts a request in the background, and returns its call. The text is copied. The buffers that it names must stay
 * as they are until the call is closed, and those of a field until the field is. */
flowtrace_handle flowtrace_start(const char *request);

/* Waits at most so many seconds for the call's next event, or else returns the event "progress". The text is valid
 * until this or flowtrace_close is called again for the call. The last event is "done" or "error". */
const char *flowtrace_next(flowtrace_handle call, double seconds);

/* Ends a call, or a field and the jobs on it, and frees what it holds. Returns 1 once that is done, and for any other
 * number. Returns 0 if it takes more than so many seconds: it then goes on, and may be asked again. */
int flowtrace_close(flowtrace_handle handle, double seconds);

/* Frees an array of a result. It also works after fork. */
void flowtrace_free(void *array);

/* An array of a result on a GPU is owned by a tensor of DLPack's, and freed by that tensor's deleter, from any thread.
 * This returns one more owner of the same memory, which lasts until all are deleted, or NULL. */
struct DLManagedTensor *flowtrace_share(struct DLManagedTensor *tensor);

#ifdef __cplusplus
}
#endif

#endif
