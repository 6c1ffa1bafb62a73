// Usage: soak CALLS. Eight threads make that many mixed calls, and each result must be what one thread got alone.
// It prints the resident memory as it goes.

#include "calls.h"

#include <pthread.h>

enum { THREADS = 8, ROUNDS = 10, SCRIPT_BYTES = 500, CALLS_PER_SCRIPT = 500, FEWEST_SCRIPTS = 8 };
// What tsp.h asks of a calling thread.
enum { STACK_BYTES = 256 << 10 };

typedef struct {
    uint8_t bytes[SCRIPT_BYTES];
    uint64_t digest;
} script;

typedef struct {
    pthread_t thread;
    uint64_t random;
    size_t calls, goal;
} worker;

static script *scripts;
static size_t script_count;
// All threads use these at once.
static tsp_solver *solver;
static tsp_problem *shared;
static double shared_length;

static void *work(void *user_data) {
    worker *self = user_data;
    while (self->calls < self->goal) {
        const script *next = &scripts[(random_bits(&self->random) >> 20) % script_count];
        player played = play(solver, next->bytes, SCRIPT_BYTES);
        CHECK(played.digest == next->digest && solved_length(shared, NULL) == shared_length);
        self->calls += played.calls;
    }
    return NULL;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    size_t calls = strtoul(argv[1], NULL, 10);
    uint64_t random = 1;
    OK(tsp_solver_new(NULL, &solver));
    shared = scatter(15);
    shared_length = solved_length(shared, NULL);
    script_count = FEWEST_SCRIPTS + calls / CALLS_PER_SCRIPT;
    scripts = malloc(script_count * sizeof *scripts);
    for (script *next = scripts; next < scripts + script_count; next++) {
        for (size_t i = 0; i < SCRIPT_BYTES; i++) next->bytes[i] = (uint8_t)(random_bits(&random) >> 45);
        next->digest = play(solver, next->bytes, SCRIPT_BYTES).digest;
    }
    pthread_attr_t small;
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, STACK_BYTES) == 0);
    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) workers[i] = (worker){.random = i};
    for (size_t round = 1; round <= ROUNDS; round++) {
        size_t made = 0;
        for (worker *next = workers; next < workers + THREADS; next++) {
            next->goal = calls * round / ROUNDS / THREADS;
            CHECK(pthread_create(&next->thread, &small, work, next) == 0);
        }
        for (worker *next = workers; next < workers + THREADS; next++) {
            CHECK(pthread_join(next->thread, NULL) == 0);
            made += next->calls;
        }
        printf("%zu calls, %zu MiB\n", made, own_memory().resident >> 20);
    }
    free(scripts);
    tsp_problem_free(shared);
    tsp_solver_free(solver);
}
