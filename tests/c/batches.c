// Batches: the order of results, a problem that fails alone, ending early, and refusals.

#include "check.h"

#include <pthread.h>

enum { COUNT = 12, INFEASIBLE = 5 };

typedef struct {
    pthread_t caller;
    tsp_problem *lent;
    size_t received, last_wanted;
    double lengths[COUNT];
} batch;

static tsp_problem *problem_number(size_t index) {
    tsp_problem *problem = scatter(3 + 2 * index);
    for (size_t to = 1; index == INFEASIBLE && to < tsp_problem_count(problem); to++)
        OK(tsp_problem_forbid_leg(problem, 0, to));
    return problem;
}

// Only one problem exists at a time, so the library must have copied the others.
static const tsp_problem *give(size_t index, void *user_data) {
    batch *self = user_data;
    CHECK(pthread_equal(self->caller, pthread_self()));
    tsp_problem_free(self->lent);
    return self->lent = index < COUNT ? problem_number(index) : NULL;
}

static bool receive(size_t index, tsp_status status, tsp_solution *solution, void *user_data) {
    batch *self = user_data;
    CHECK(pthread_equal(self->caller, pthread_self()) && index == self->received++);
    if (index == INFEASIBLE)
        CHECK(status == TSP_ERROR_INFEASIBLE && !solution && strstr(tsp_last_error(), "stop 0"));
    else
        CHECK(status == TSP_OK && tsp_solution_length(solution) == self->lengths[index]);
    tsp_solution_free(solution);
    return index != self->last_wanted;
}

int main(void) {
    tsp_solver *solver;
    tsp_options *options = default_options();
    OK(tsp_solver_new(NULL, &solver));
    OK(tsp_options_set_effort(options, 0.01));
    batch self = {.caller = pthread_self()};
    for (size_t index = 0; index < COUNT; index++) {
        tsp_problem *problem = problem_number(index);
        self.lengths[index] = index == INFEASIBLE ? NAN : solved_length(problem, options);
        tsp_problem_free(problem);
    }

    // The most problems, the last result that is wanted, and the results that come.
    const size_t cases[][3] = {{SIZE_MAX, SIZE_MAX, COUNT}, {7, SIZE_MAX, 7}, {0, SIZE_MAX, 0}, {COUNT, 2, 3}};
    for (size_t threads = 1; threads <= 3; threads += 2) {
        OK(tsp_options_set_threads(options, threads));
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            self.received = 0;
            self.last_wanted = cases[i][1];
            OK(tsp_solver_solve_batch(solver, cases[i][0], give, receive, &self, options));
            CHECK(self.received == cases[i][2]);
        }
    }

    INVALID(tsp_solver_solve_batch(NULL, 1, give, receive, &self, NULL), "solver");
    INVALID(tsp_solver_solve_batch(solver, 1, NULL, receive, &self, NULL), "source");
    INVALID(tsp_solver_solve_batch(solver, 1, give, NULL, &self, NULL), "receiver");
    INVALID(tsp_options_set_gpu_memory(options, 512), "1 MiB");
    OK(tsp_options_set_gpu(options, 1));
    INVALID(tsp_solver_solve_batch(solver, 1, give, receive, &self, options), "cuda");
    tsp_problem_free(self.lent);
    tsp_options_free(options);
    tsp_solver_free(solver);
}
