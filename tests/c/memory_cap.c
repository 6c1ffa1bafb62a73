// Usage: memory_cap SCRATCH_FILE. A host with 1 GiB is refused what does not fit, and lives on.

#include "check.h"

#include <sys/resource.h>

#define TOO_LARGE(call, words) REFUSED(call, TSP_ERROR_TOO_LARGE, words)

static const size_t GIBIBYTE = (size_t)1 << 30;

static void past_a_limit(const char *path) {
    tsp_problem *problem;
    const double xy[2] = {0};
    TOO_LARGE(tsp_problem_from_points(xy, 4000000000, &problem), "limit");
    TOO_LARGE(tsp_problem_from_matrix(xy, TSP_MAX_MATRIX_STOPS + 1, &problem), "limit");
    TOO_LARGE(tsp_problem_from_tsplib_text("DIMENSION: 4000000000\n", &problem), "limit");
    CHECK(truncate(path, TSP_MAX_FILE_BYTES + 1) == 0);
    TOO_LARGE(tsp_problem_from_tsplib_file(path, &problem), "limit");
    CHECK(truncate(path, TSP_MAX_FILE_BYTES) == 0);
    TOO_LARGE(tsp_problem_from_tsplib_file(path, &problem), "memory");
    tsp_options *options = default_options();
    TOO_LARGE(tsp_options_set_width(options, TSP_MAX_WIDTH + 1), "width");
    TOO_LARGE(tsp_options_set_threads(options, TSP_MAX_THREADS + 1), "threads");
    tsp_options_free(options);
}

static void too_many_stops(void) {
    // Pages that are never written cost address space alone.
    double *zeros = calloc(2 * TSP_MAX_STOPS, sizeof *zeros);
    tsp_problem *problem, *second;
    tsp_solution *solution;
    tsp_diagram *diagram;
    OK(tsp_problem_from_points(zeros, TSP_MAX_STOPS, &problem));
    TOO_LARGE(tsp_problem_from_points(zeros, TSP_MAX_STOPS, &second), "memory");
    TOO_LARGE(tsp_problem_from_matrix(zeros, 6000, &second), "memory");
    TOO_LARGE(tsp_solve(problem, NULL, &solution), "memory");
    TOO_LARGE(tsp_diagram_from_problem(problem, TSP_COMPLEX_RIPS, NULL, &diagram), "memory");
    TOO_LARGE(tsp_problem_plane_points(problem, zeros, TSP_MAX_STOPS), "memory");
    TOO_LARGE(tsp_problem_set_exit(problem, 0, 1, 1, 0), "memory");
    OK(tsp_problem_set_stop_cost(problem, 0, 1));
    TOO_LARGE(tsp_problem_set_prize(problem, 0, 2), "memory");
    OK(tsp_problem_set_range(problem, 10));
    TOO_LARGE(tsp_solve(problem, NULL, &solution), "memory");
    tsp_problem_free(problem);
    free(zeros);
}

static void too_wide_a_beam_and_too_many_threads(void) {
    tsp_problem *small = scatter(200), *large = scatter(200000);
    tsp_options *options = default_options();
    tsp_solution *solution;
    OK(tsp_options_set_width(options, TSP_MAX_WIDTH));
    TOO_LARGE(tsp_solve(large, options, &solution), "width");
    TOO_LARGE(tsp_solve(small, options, &solution), "memory");
    OK(tsp_options_set_width(options, 0));
    OK(tsp_options_set_threads(options, TSP_MAX_THREADS));
    tsp_status status = tsp_solve(large, options, &solution);
    CHECK(status == TSP_ERROR_TOO_LARGE || status == TSP_ERROR_RUNTIME);
    CHECK(solved_length(small, NULL) < 12);
    tsp_options_free(options);
    tsp_problem_free(small);
    tsp_problem_free(large);
}

int main(int argc, char **argv) {
    CHECK(argc == 2 && setrlimit(RLIMIT_AS, &(struct rlimit){GIBIBYTE, GIBIBYTE}) == 0);
    past_a_limit(argv[1]);
    too_many_stops();
    too_wide_a_beam_and_too_many_threads();
}
