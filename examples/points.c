// Finds a short closed tour through points on a plane.
//
//     cc examples/points.c -Iinclude -Ltarget/release -ltourloom -Wl,-rpath,"$PWD/target/release" -o points

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tsp.h>

// The holes of a 6 by 4 grid with a pitch of 10 mm, in a poor order.
static const double holes[] = {
    0,  0,  50, 30, 10, 20, 40, 0,  20, 30, 30, 10, 0,  30, 50, 0,  20, 10, 40, 20, 10, 0,  30, 30,
    50, 20, 0,  10, 30, 0,  10, 30, 40, 10, 20, 20, 50, 10, 0,  20, 40, 30, 20, 0,  30, 20, 10, 10,
};

int main(void) {
    tsp_problem *problem;
    tsp_solution *solution;
    if (tsp_problem_from_points(holes, sizeof holes / sizeof *holes / 2, &problem) != TSP_OK ||
        tsp_solve(problem, NULL, &solution) != TSP_OK) {
        fprintf(stderr, "error: %s\n", tsp_last_error());
        tsp_problem_free(problem);
        return EXIT_FAILURE;
    }

    const uint32_t *order = tsp_solution_order(solution);
    printf("order:");
    for (size_t i = 0; i < tsp_solution_count(solution); i++)
        printf(" %" PRIu32, order[i]);
    printf("\nlength: %.1f mm\n", tsp_solution_length(solution));

    tsp_solution_free(solution);
    tsp_problem_free(problem);
    return EXIT_SUCCESS;
}
