// Solves each line of a one-instance-per-line file with the defaults. Prints how many there were, and the gap
// of their mean length to that of the reference tours.

#include "check.h"

enum { STOPS = 100 };

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    CHECK(file != NULL);
    double xy[2 * STOPS], found = 0, optimal = 0;
    int instances = 0;
    for (; fscanf(file, "%lf", &xy[0]) == 1; instances++) {
        for (int i = 1; i < 2 * STOPS; i++)
            CHECK(fscanf(file, "%lf", &xy[i]) == 1);
        int from, to;
        CHECK(fscanf(file, " output %d", &from) == 1);
        for (int i = 0; i < STOPS; i++, from = to) {
            CHECK(fscanf(file, "%d", &to) == 1);
            optimal += hypot(xy[2 * from - 2] - xy[2 * to - 2], xy[2 * from - 1] - xy[2 * to - 1]);
        }
        tsp_problem *problem;
        OK(tsp_problem_from_points(xy, STOPS, &problem));
        found += solved_length(problem, NULL);
        tsp_problem_free(problem);
    }
    fclose(file);
    printf("%d %.8f\n", instances, found / optimal - 1);
}
