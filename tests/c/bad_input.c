// Bad input gets a status and a message that names the cause.

#include "check.h"

#include <pthread.h>

static const double square[] = {0, 0, 1, 0, 1, 1, 0, 1};

static void bad_problems(void) {
    tsp_problem *problem = (tsp_problem *)square;
    INVALID(tsp_problem_from_points(NULL, 4, &problem), "xy is a null pointer");
    CHECK(problem == NULL);
    INVALID(tsp_problem_from_points(square, 4, NULL), "out is a null pointer");
    INVALID(tsp_problem_from_points(NULL, 0, &problem), "no stops");
    INVALID(tsp_problem_from_points((double[]){0, INFINITY}, 1, &problem), "infinite");
    INVALID(tsp_problem_from_points_3d((double[]){0, 0, 0, 1, 1, NAN}, 2, &problem), "z coordinate of stop 1");
    size_t count;
    const size_t *stops = tsp_last_error_stops(&count);
    CHECK(count == 1 && stops[0] == 1);
    INVALID(tsp_problem_from_places((double[]){120, 30}, NULL, 1, &problem), "swapped");
    INVALID(tsp_problem_from_matrix(NULL, 2, &problem), "costs is a null pointer");
    INVALID(tsp_problem_from_matrix((double[]){0, NAN, 1, 0}, 2, &problem), "from stop 0 to stop 1");
    INVALID(tsp_problem_from_tsplib_coordinates(square, 4, 99, &problem), "99 is not a tsp_tsplib_rule");
    INVALID(tsp_problem_from_tsplib_text("NAME: \xff\nDIMENSION: many", &problem), "line 2: DIMENSION");
    INVALID(tsp_problem_from_tsplib_file(NULL, &problem), "path is a null pointer");
    REFUSED(tsp_problem_from_tsplib_file("missing.tsp", &problem), TSP_ERROR_IO, "missing.tsp");
}

// The array is far shorter than the counts say, so Valgrind would see a read.
static void counts_past_the_limits(void) {
    double *few = calloc(1, sizeof *few);
    tsp_problem *problem;
    REFUSED(tsp_problem_from_points(few, TSP_MAX_STOPS + 1, &problem), TSP_ERROR_TOO_LARGE, "limit");
    REFUSED(tsp_problem_from_points_3d(few, SIZE_MAX, &problem), TSP_ERROR_TOO_LARGE, "limit");
    REFUSED(tsp_problem_from_places(few, few, SIZE_MAX, &problem), TSP_ERROR_TOO_LARGE, "limit");
    REFUSED(tsp_problem_from_matrix(few, TSP_MAX_MATRIX_STOPS + 1, &problem), TSP_ERROR_TOO_LARGE, "limit");
    REFUSED(tsp_problem_from_matrix(few, (size_t)1 << 32, &problem), TSP_ERROR_TOO_LARGE, "limit");
    REFUSED(tsp_problem_from_tsplib_coordinates(few, SIZE_MAX, 0, &problem), TSP_ERROR_TOO_LARGE, "limit");
    free(few);
}

static void bad_routes(void) {
    tsp_problem *problem;
    tsp_solution *solution = (tsp_solution *)square;
    double value = 0;
    OK(tsp_problem_from_points(square, 4, &problem));
    INVALID(tsp_problem_set_start(problem, 4), "only 4 stops");
    INVALID(tsp_problem_set_end(problem, SIZE_MAX), "only 4 stops");
    INVALID(tsp_problem_set_wind(problem, 10, 10, 0), "airspeed");
    INVALID(tsp_problem_set_exit(problem, 0, NAN, 0, 0), "not a number");
    INVALID(tsp_problem_set_stop_cost(problem, 0, INFINITY), "infinite");
    INVALID(tsp_problem_forbid_leg(problem, 1, 1), "itself");
    INVALID(tsp_problem_set_initial_order(problem, (uint32_t[]){0, 1, 1, 3}, 4), "twice");
    INVALID(tsp_problem_set_initial_order(problem, NULL, 4), "order is a null pointer");
    INVALID(tsp_problem_length(problem, (uint32_t[]){0, 1}, 2, &value), "has 2 stops");
    CHECK(isnan(value));
    INVALID(tsp_problem_leg(problem, 0, 4, &value), "only 4 stops");
    INVALID(tsp_problem_plane_points(problem, &value, 1), "has 4 stops");
    CHECK(solved_length(problem, NULL) == 4);

    OK(tsp_problem_require_leg(problem, 0, 1));
    OK(tsp_problem_require_leg(problem, 1, 0));
    REFUSED(tsp_solve(problem, NULL, &solution), TSP_ERROR_INFEASIBLE, "infeasible");
    CHECK(solution == NULL);
    tsp_problem_free(problem);
}

static void bad_options(void) {
    tsp_options *options = default_options();
    INVALID(tsp_options_set_method(options, -1), "-1 is not a tsp_method");
    INVALID(tsp_options_set_device(options, 3), "3 is not a tsp_device");
    INVALID(tsp_options_set_beam_pick(options, 2), "2 is not a tsp_beam_pick");
    INVALID(tsp_options_set_threads(options, 0), "threads");
    REFUSED(tsp_options_set_width(options, SIZE_MAX), TSP_ERROR_TOO_LARGE, "width");
    INVALID(tsp_options_set_effort(options, NAN), "effort");
    INVALID(tsp_options_set_time_limit(options, -1), "time limit");
    INVALID(tsp_options_set_time_limit(options, NAN), "time limit");
    INVALID(tsp_options_set_stop_at(options, NAN), "not a number");

    // None of them stuck.
    tsp_problem *problem = scatter(12);
    CHECK(solved_length(problem, options) == solved_length(problem, NULL));
    tsp_problem_free(problem);
    tsp_options_free(options);
}

static void null_handles(void) {
    tsp_solution *solution;
    tsp_heat_map *heat_map;
    INVALID(tsp_solve(NULL, NULL, &solution), "problem is a null pointer");
    INVALID(tsp_solver_solve(NULL, NULL, NULL, &solution), "solver is a null pointer");
    INVALID(tsp_solver_heat_map(NULL, NULL, NULL, &heat_map), "solver is a null pointer");
    INVALID(tsp_problem_set_open(NULL, true), "problem is a null pointer");
    INVALID(tsp_options_set_seed(NULL, 1), "options is a null pointer");
    CHECK(tsp_solution_order(NULL) == NULL && tsp_solution_count(NULL) == 0 && isnan(tsp_solution_length(NULL)));
    CHECK(tsp_problem_count(NULL) == 0 && tsp_last_error_stops(NULL) == NULL);
    tsp_cancel_request(NULL);
    tsp_cancel_free(NULL);
    tsp_heat_map_free(NULL);
    tsp_options_free(NULL);
    tsp_problem_free(NULL);
    tsp_solution_free(NULL);
    tsp_solver_free(NULL);
}

static void *fail_elsewhere(void *unused) {
    CHECK(strcmp(tsp_last_error(), "") == 0);
    INVALID(tsp_options_new(NULL), "out is a null pointer");
    return unused;
}

static void each_thread_has_its_own_error(void) {
    pthread_t thread;
    INVALID(tsp_problem_set_open(NULL, true), "problem");
    CHECK(pthread_create(&thread, NULL, fail_elsewhere, NULL) == 0 && pthread_join(thread, NULL) == 0);
    CHECK(strcmp(tsp_last_error(), "problem is a null pointer") == 0);
}

int main(void) {
    bad_problems();
    counts_past_the_limits();
    bad_routes();
    bad_options();
    null_handles();
    each_thread_has_its_own_error();
}
