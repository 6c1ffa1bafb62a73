// Usage: unloading LIBRARY. A host that loads the library as a plug-in, and unloads it before its threads end.

#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <tsp.h>

#define CALL(name, ...) (__extension__(__typeof__(&name)) dlsym(library, #name))(__VA_ARGS__)

// A process has 1,024 keys for thread-local data, so it would run out if each load took one.
enum { LOADS = 1100, LOADS_PER_MODEL = 500, STOPS = 30 };

static const char *path;
static int loads;

static void *load_solve_and_unload(void *unused) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    assert(library);
    double xy[2 * STOPS];
    for (int i = 0; i < 2 * STOPS; i++) xy[i] = i * i * 7919 % 1009;
    tsp_problem *problem;
    tsp_options *options;
    tsp_solution *solution;
    assert(CALL(tsp_problem_from_points, xy, STOPS, &problem) == TSP_OK && CALL(tsp_options_new, &options) == TSP_OK);
    assert(CALL(tsp_options_set_threads, options, 2) == TSP_OK && CALL(tsp_options_set_effort, options, 0) == TSP_OK);
    if (loads % LOADS_PER_MODEL == 0) assert(CALL(tsp_options_set_method, options, TSP_METHOD_GCN) == TSP_OK);
    assert(CALL(tsp_solve, problem, options, &solution) == TSP_OK && CALL(tsp_solution_count, solution) == STOPS);
    CALL(tsp_solution_free, solution);
    CALL(tsp_options_free, options);
    CALL(tsp_problem_free, problem);
    assert(dlclose(library) == 0);
    return unused;
}

int main(int argc, char **argv) {
    assert(argc == 2);
    for (path = argv[1]; loads < LOADS; loads++) {
        pthread_t thread;
        assert(pthread_create(&thread, NULL, load_solve_and_unload, NULL) == 0 && pthread_join(thread, NULL) == 0);
    }
}
