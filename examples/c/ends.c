/* Follows a seed for half a turn of a rotation that is in this program's memory.
 *
 *   cc ends.c -lflowtrace && ./a.out
 *
 * A real program would read the events with a library for JSON. */

#include <flowtrace.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Runs a request to its end, and returns the number that follows a key there. */
static int64_t ask(const char *request, const char *key) {
  flowtrace_handle call = flowtrace_start(request);
  for (;;) {
    const char *event = flowtrace_next(call, 1);
    if (strstr(event, "\"event\":\"error\"") != NULL) {
      fprintf(stderr, "%s\n", event);
      exit(1);
    }
    if (strstr(event, "\"event\":\"done\"") != NULL) {
      int64_t number = strtoll(strstr(event, key) + strlen(key), NULL, 10);
      flowtrace_close(call, 60);
      return number;
    }
  }
}

int main(void) {
  float vectors[9][9][2];
  for (int y = 0; y < 9; y++) {
    for (int x = 0; x < 9; x++) {
      vectors[y][x][0] = 4 - y;
      vectors[y][x][1] = x - 4;
    }
  }
  char request[500];
  snprintf(request, sizeof request,
           "{\"do\": \"open\", \"dataset\": {\"variables\": [{\"name\": \"velocity\", \"address\": %" PRIuPTR ","
           " \"type\": \"<f4\", \"shape\": [9, 9, 2], \"dims\": [\"y\", \"x\", \"component\"]}]}}",
           (uintptr_t)vectors);
  flowtrace_handle field = ask(request, "\"field\":");

  snprintf(request, sizeof request,
           "{\"do\": \"run\", \"field\": %" PRId64 ", \"spec\": {\"seeds\": \"point:7,4,0\","
           " \"max_time\": 3.14159265, \"last\": true, \"keep\": \"points\"}}",
           field);
  float *end = (float *)(uintptr_t)ask(request, "\"address\":");
  printf("%.3f %.3f\n", end[0], end[1]);
  flowtrace_free(end);
  return !flowtrace_close(field, 60);
}
