// Each kind of solve with ever more memory, in a process of its own. It must be refused until it succeeds.

#include "check.h"

#include <sys/resource.h>
#include <sys/wait.h>

// A solve's own small allocations are not checked, and fit in this.
static const size_t LEAST_ROOM = 1 << 20;

typedef struct {
    const char *name;
    size_t stops, threads;
    double effort;
    tsp_method method;
    bool is_matrix, has_wind, has_bound;
    double range, budget;
} kind;

static const kind KINDS[] = {
    {"points", .stops = 30000, .threads = 1, .effort = 0.01},
    {"threads", .stops = 30000, .threads = 8, .effort = 0.01},
    {"a long search", .stops = 3000, .threads = 1, .effort = 1000},
    {"a wind", .stops = 10000, .threads = 1, .effort = 0.01, .has_wind = true},
    {"a bound", .stops = 10000, .threads = 1, .effort = 0.01, .has_bound = true},
    {"a matrix", .stops = 1000, .threads = 1, .effort = 0.01, .is_matrix = true},
    {"a range", .stops = 5000, .threads = 1, .effort = 0.01, .range = 10},
    {"a budget", .stops = 5000, .threads = 1, .effort = 0.01, .budget = 10},
    {"the graph network", .stops = 5000, .threads = 1, .effort = 0.01, .method = TSP_METHOD_GCN},
    {"attention", .stops = 300, .threads = 1, .effort = 0.01, .method = TSP_METHOD_AM},
};

static tsp_problem *one_way_matrix(size_t count) {
    double *costs = malloc(count * count * sizeof *costs);
    uint64_t random = 1;
    for (size_t i = 0; i < count * count; i++) costs[i] = (double)(random_bits(&random) % 1000);
    tsp_problem *problem;
    OK(tsp_problem_from_matrix(costs, count, &problem));
    free(costs);
    return problem;
}

static tsp_status solve_within(kind kind, size_t room) {
    tsp_problem *problem = kind.is_matrix ? one_way_matrix(kind.stops) : scatter(kind.stops);
    tsp_options *options = default_options();
    if (kind.has_wind) OK(tsp_problem_set_wind(problem, 2, 1, 0));
    if (kind.range) OK(tsp_problem_set_range(problem, kind.range));
    if (kind.budget) OK(tsp_problem_set_budget(problem, kind.budget));
    if (kind.has_bound) OK(tsp_options_set_bound(options, TSP_BOUND_ALWAYS));
    OK(tsp_options_set_method(options, kind.method));
    // Loading the runtime and the model is no part of the solve.
    if (kind.method) solved_length(scatter(20), options);
    OK(tsp_options_set_threads(options, kind.threads));
    OK(tsp_options_set_effort(options, kind.effort));
    OK(tsp_options_set_time_limit(options, 1));
    size_t cap = own_memory().mapped + room;
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap}) == 0);
    tsp_solution *solution;
    return tsp_solve(problem, options, &solution);
}

int main(void) {
    for (const kind *next = KINDS; next < KINDS + sizeof KINDS / sizeof *KINDS; next++) {
        int ending = -1;
        for (size_t room = LEAST_ROOM; ending != 0; room += room / 3) {
            if (fork() == 0) _exit(solve_within(*next, room));
            CHECK(wait(&ending) > 0 && room < LEAST_ROOM << 12);
            if (!WIFEXITED(ending) || WEXITSTATUS(ending) == TSP_ERROR_INTERNAL) {
                printf("%s failed with %zu KiB of room\n", next->name, room >> 10);
            }
        }
    }
}
