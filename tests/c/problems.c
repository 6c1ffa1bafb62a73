// Each kind of problem and each setter, against lengths that can be worked out by hand.

#include "check.h"

// The corners of a 4 by 3 box, in an order that crosses it.
static tsp_problem *box(void) {
    tsp_problem *problem;
    OK(tsp_problem_from_points((double[]){0, 0, 4, 3, 4, 0, 0, 3}, 4, &problem));
    return problem;
}

// Frees the problem.
static double shortest(tsp_problem *problem) {
    double length = solved_length(problem, NULL);
    tsp_problem_free(problem);
    return length;
}

// Frees the problem.
static double first_leg(tsp_problem *problem) {
    double cost;
    OK(tsp_problem_leg(problem, 0, 1, &cost));
    tsp_problem_free(problem);
    return cost;
}

static void kinds_of_cost(const char *tsplib_file) {
    tsp_problem *problem;
    CHECK(shortest(box()) == 14);
    OK(tsp_problem_from_points((double[]){5, 5}, 1, &problem));
    CHECK(shortest(problem) == 0);
    OK(tsp_problem_from_points_3d((double[]){0, 0, 0, 2, 3, 6}, 2, &problem));
    CHECK(shortest(problem) == 14);
    OK(tsp_problem_from_places((double[]){0, 179, 0, -179}, NULL, 2, &problem));
    CHECK(near(first_leg(problem), 222638.982));
    OK(tsp_problem_from_places((double[]){0, 179, 0, -179}, (double[]){100, 5100}, 2, &problem));
    CHECK(near(first_leg(problem), hypot(222638.982, 5000)));
    OK(tsp_problem_from_matrix((double[]){0, 7, 1, 1, 0, INFINITY, 9, 1, 0}, 3, &problem));
    REFUSED(tsp_problem_plane_points(problem, (double[6]){0}, 3), TSP_ERROR_UNSUPPORTED, "matrix");
    CHECK(shortest(problem) == 3);
    OK(tsp_problem_from_tsplib_text("DIMENSION: 2\nEDGE_WEIGHT_TYPE: MAN_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4", &problem));
    CHECK(shortest(problem) == 14);
    OK(tsp_problem_from_tsplib_file(tsplib_file, &problem));
    CHECK(shortest(problem) == 10);
}

static void tsplib_rules(void) {
    const struct { int rule; double coordinates[6], cost; } cases[] = {
        {TSP_TSPLIB_EUC_2D, {0, 0, 3, 4.1}, 5},     {TSP_TSPLIB_EUC_3D, {0, 0, 0, 2, 3, 6}, 7},
        {TSP_TSPLIB_MAN_2D, {0, 0, 3, 4.1}, 7},     {TSP_TSPLIB_MAN_3D, {0, 0, 0, 2, 3, 6}, 11},
        {TSP_TSPLIB_MAX_2D, {0, 0, 3, 4.1}, 4},     {TSP_TSPLIB_MAX_3D, {0, 0, 0, 2, 3, 6}, 6},
        {TSP_TSPLIB_CEIL_2D, {0, 0, 3, 4.1}, 6},    {TSP_TSPLIB_ATT, {0, 0, 30, 40}, 16},
        {TSP_TSPLIB_GEOM, {0, 0, 0, 0.5}, 55662},   {TSP_TSPLIB_GEO, {0, 0, 0, 0.30}, 56},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tsp_problem *problem;
        OK(tsp_problem_from_tsplib_coordinates(cases[i].coordinates, 2, cases[i].rule, &problem));
        CHECK(first_leg(problem) == cases[i].cost);
    }
}

static void route_shapes(void) {
    tsp_problem *problem = box();
    size_t start, end;
    double xy[8];
    OK(tsp_problem_plane_points(problem, xy, tsp_problem_count(problem)));
    CHECK(xy[2] == 4 && xy[7] == 3);
    CHECK(!tsp_problem_is_open(problem) && !tsp_problem_start(problem, NULL) && !tsp_problem_end(problem, NULL));
    OK(tsp_problem_set_open(problem, true));
    CHECK(tsp_problem_is_open(problem) && solved_length(problem, NULL) == 10);
    OK(tsp_problem_set_start(problem, 2));
    OK(tsp_problem_set_end(problem, 3));
    CHECK(tsp_problem_start(problem, &start) && start == 2 && tsp_problem_end(problem, &end) && end == 3);

    tsp_solution *solution = solved(problem, NULL);
    tsp_problem_free(problem);
    CHECK(memcmp(tsp_solution_order(solution), (uint32_t[]){2, 1, 0, 3}, 4 * sizeof(uint32_t)) == 0);
    CHECK(tsp_solution_length(solution) == 11 && tsp_solution_lower_bound(solution) <= 11);
    CHECK(tsp_solution_is_optimal(solution) == (tsp_solution_ending(solution) == TSP_ENDING_PROVED));
    CHECK(tsp_solution_device(solution) == TSP_DEVICE_CPU && tsp_solution_seconds(solution) >= 0);
    tsp_solution_free(solution);
}

static void extra_costs_and_constraints(void) {
    tsp_problem *problem = box();
    OK(tsp_problem_set_stop_cost(problem, 1, 2.5));
    OK(tsp_problem_set_initial_order(problem, (uint32_t[]){0, 1, 2, 3}, 4));
    CHECK(shortest(problem) == 16.5);

    problem = box();
    OK(tsp_problem_set_exit(problem, 0, 4, 1, 0));
    CHECK(first_leg(problem) == 2);

    // 100 to the east at 15, with a west wind of 5 behind.
    OK(tsp_problem_from_points((double[]){0, 0, 100, 0}, 2, &problem));
    OK(tsp_problem_set_wind(problem, 15, 5, 270));
    CHECK(near(first_leg(problem), 5));

    problem = box();
    OK(tsp_problem_forbid_leg(problem, 0, 1));
    CHECK(isinf(first_leg(problem)));

    problem = box();
    OK(tsp_problem_require_edge(problem, 0, 1));
    CHECK(shortest(problem) == 16);

    problem = box();
    OK(tsp_problem_require_leg(problem, 0, 1));
    tsp_solution *solution = solved(problem, NULL);
    CHECK(tsp_solution_order(solution)[1] == 1 && shortest(problem) == 16);
    tsp_solution_free(solution);
}

// The argument is a TSPLIB file whose shortest tour is 10.
int main(int argc, char **argv) {
    CHECK(argc == 2);
    kinds_of_cost(argv[1]);
    tsplib_rules();
    route_shapes();
    extra_costs_and_constraints();
}
