// A system that lets only a few more threads start.

#define _GNU_SOURCE
#include "check.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

enum { THREADS = 4 };

static int threads_left, threads_refused;

// The library calls this in place of the system's.
int pthread_create(pthread_t *thread, const pthread_attr_t *settings, void *(*run)(void *), void *argument) {
    if (__atomic_fetch_sub(&threads_left, 1, __ATOMIC_RELAXED) <= 0) {
        __atomic_fetch_add(&threads_refused, 1, __ATOMIC_RELAXED);
        return EAGAIN;
    }
    void *real = dlsym(RTLD_NEXT, "pthread_create");
    return (__extension__(__typeof__(&pthread_create)) real)(thread, settings, run, argument);
}

static void only_one_thread_solves(const tsp_problem *problem, tsp_method method) {
    tsp_options *options = default_options();
    tsp_solution *solution;
    OK(tsp_options_set_method(options, method));
    OK(tsp_options_set_threads(options, THREADS));
    OK(tsp_options_set_effort(options, 100));
    for (int allowed = 0; allowed < THREADS - 1; allowed++) {
        threads_left = allowed;
        REFUSED(tsp_solve(problem, options, &solution), TSP_ERROR_RUNTIME, "could not start");
    }
    threads_left = threads_refused = 0;
    OK(tsp_options_set_threads(options, 1));
    OK(tsp_options_set_effort(options, 0.01));
    OK(tsp_solve(problem, options, &solution));
    CHECK(threads_refused == 0);
    tsp_solution_free(solution);
    tsp_options_free(options);
}

int main(void) {
    tsp_problem *problem = scatter(2000);
    only_one_thread_solves(problem, TSP_METHOD_CLASSIC);
    only_one_thread_solves(problem, TSP_METHOD_GCN);
    OK(tsp_problem_set_range(problem, 10));
    only_one_thread_solves(problem, TSP_METHOD_AUTO);
    tsp_problem_free(problem);
}
