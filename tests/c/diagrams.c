// Persistence diagrams and landscapes of a 4 by 3 rectangle, whose diagonal is 5.

#include "check.h"

static const double CORNERS[] = {0, 0, 4, 3, 4, 0, 0, 3};

static void test_rips(void) {
    tsp_diagram *diagram;
    OK(tsp_diagram_from_points(CORNERS, 4, TSP_COMPLEX_RIPS, &diagram));
    const double merges[] = {0, 3, 0, 3, 0, 4}, loops[] = {4, 5};
    CHECK(tsp_diagram_count(diagram, 0) == 3 && !memcmp(tsp_diagram_pairs(diagram, 0), merges, sizeof merges));
    CHECK(tsp_diagram_count(diagram, 1) == 1 && !memcmp(tsp_diagram_pairs(diagram, 1), loops, sizeof loops));
    CHECK(tsp_diagram_count(diagram, 2) == 0 && !tsp_diagram_pairs(diagram, 2));

    double *values = malloc(6 * sizeof *values);
    const double expected[] = {0, 0.5, 0, 0, 0, 0};
    OK(tsp_diagram_landscapes(diagram, 1, 2, 3, 4, 5, values));
    for (size_t i = 0; i < 6; i++) CHECK(values[i] == expected[i]);
    INVALID(tsp_diagram_landscapes(diagram, 2, 2, 3, 4, 5, values), "dimension");
    INVALID(tsp_diagram_landscapes(diagram, 1, 2, 3, 4, 5, NULL), "values");
    CHECK(tsp_diagram_landscapes(diagram, 1, SIZE_MAX, SIZE_MAX, 4, 5, values) == TSP_ERROR_TOO_LARGE);
    free(values);
    tsp_diagram_free(diagram);
}

static void test_cech_of_a_problem(void) {
    tsp_problem *problem;
    tsp_diagram *diagram;
    OK(tsp_problem_from_points(CORNERS, 4, &problem));
    OK(tsp_diagram_from_problem(problem, TSP_COMPLEX_CECH, NULL, &diagram));
    tsp_options *hurried = default_options();
    tsp_diagram *none;
    OK(tsp_options_set_time_limit(hurried, 0));
    REFUSED(tsp_diagram_from_problem(problem, TSP_COMPLEX_CECH, hurried, &none), TSP_ERROR_INTERRUPTED, "time");
    tsp_options_free(hurried);
    tsp_problem_free(problem);
    CHECK(tsp_diagram_pairs(diagram, 1)[0] == 2 && near(tsp_diagram_pairs(diagram, 1)[1], 2.5));
    tsp_diagram_free(diagram);
}

static void test_edges(void) {
    tsp_problem *matrix;
    tsp_diagram *diagram;
    OK(tsp_diagram_from_points(NULL, 0, TSP_COMPLEX_RIPS, &diagram));
    CHECK(tsp_diagram_count(diagram, 0) == 0);
    tsp_diagram_free(diagram);
    INVALID(tsp_diagram_from_points(CORNERS, 4, 7, &diagram), "tsp_complex");
    OK(tsp_problem_from_matrix(CORNERS, 2, &matrix));
    REFUSED(tsp_diagram_from_problem(matrix, TSP_COMPLEX_RIPS, NULL, &diagram), TSP_ERROR_UNSUPPORTED, "matrix");
    CHECK(!diagram);
    tsp_problem_free(matrix);
}

int main(void) {
    test_rips();
    test_cech_of_a_problem();
    test_edges();
}
