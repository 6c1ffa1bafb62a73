// Usage: driver FEATURE COUNT REPEATS <NUMBERS. Prints the seconds of the quickest repeat, and the result.

#include "check.h"

#include <time.h>

#define IS(name) (strcmp(feature, name) == 0)

static double run(const char *feature, const double *numbers, size_t count) {
    if (IS("persistence")) {
        tsp_diagram *diagram;
        OK(tsp_diagram_from_points(numbers, count, TSP_COMPLEX_RIPS, &diagram));
        size_t loops = tsp_diagram_count(diagram, 1);
        tsp_diagram_free(diagram);
        return (double)loops;
    }
    tsp_problem *problem;
    OK(IS("matrix")   ? tsp_problem_from_matrix(numbers, count, &problem)
       : IS("places") ? tsp_problem_from_places(numbers, NULL, count, &problem)
                      : tsp_problem_from_points(numbers, count, &problem));
    tsp_options *options = default_options();
    if (IS("end")) OK(tsp_problem_set_end(problem, 1));
    if (IS("wind")) OK(tsp_problem_set_wind(problem, 3, 1, 90));
    if (IS("range")) OK(tsp_problem_set_range(problem, 3));
    if (IS("budget")) OK(tsp_problem_set_budget(problem, 3));
    if (IS("bound")) OK(tsp_options_set_bound(options, TSP_BOUND_ALWAYS));
    if (IS("exact")) OK(tsp_options_set_exact(options, true));
    if (IS("gcn") || IS("am")) OK(tsp_options_set_method(options, IS("am") ? TSP_METHOD_AM : TSP_METHOD_GCN));
    tsp_solution *solution;
    OK(tsp_solve(problem, options, &solution));
    double length = tsp_solution_length(solution);
    tsp_solution_free(solution);
    tsp_options_free(options);
    tsp_problem_free(problem);
    return length;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv) {
    CHECK(argc == 4);
    const char *feature = argv[1];
    size_t count = strtoul(argv[2], NULL, 10), size = count * (IS("matrix") ? count : 2);
    double *numbers = malloc(size * sizeof *numbers), quickest = INFINITY, result = NAN;
    CHECK(fread(numbers, sizeof *numbers, size, stdin) == size);
    for (int repeat = atoi(argv[3]); repeat > 0; repeat--) {
        double began = now();
        result = run(feature, numbers, count);
        quickest = fmin(quickest, now() - began);
    }
    printf("%.9f %.17g\n", quickest, result);
}
