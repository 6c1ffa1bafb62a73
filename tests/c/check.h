// What the C tests share. A failed check ends the program.

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tsp.h>
#include <unistd.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == TSP_OK)
#define REFUSED(call, status, words) CHECK((call) == (status) && strstr(tsp_last_error(), (words)))
#define INVALID(call, words) REFUSED(call, TSP_ERROR_INVALID_INPUT, words)

static inline void check(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nlast error: %s\n", line, text, tsp_last_error());
        abort();
    }
}

static inline bool near(double value, double expected) {
    return fabs(value - expected) <= 1e-8 * fabs(expected);
}

// 53 of them.
static inline uint64_t random_bits(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 11;
}

// In bytes.
typedef struct {
    size_t mapped, resident;
} memory;

static inline memory own_memory(void) {
    size_t mapped = 0, resident = 0, page = (size_t)sysconf(_SC_PAGESIZE);
    FILE *pages = fopen("/proc/self/statm", "r");
    CHECK(pages && fscanf(pages, "%zu %zu", &mapped, &resident) == 2 && fclose(pages) == 0);
    memory bytes = {mapped * page, resident * page};
    return bytes;
}

// The same scatter of points in the unit square on every run.
static inline tsp_problem *scatter(size_t count) {
    double *xy = (double *)malloc(2 * count * sizeof *xy);
    uint64_t state = 1;
    for (size_t i = 0; i < 2 * count; i++) xy[i] = (double)random_bits(&state) / 0x1p53;
    tsp_problem *problem;
    OK(tsp_problem_from_points(xy, count, &problem));
    free(xy);
    return problem;
}

static inline tsp_options *default_options(void) {
    tsp_options *options;
    OK(tsp_options_new(&options));
    return options;
}

// Solves, and checks that the order has each stop once and the length that is reported.
static inline tsp_solution *solved(const tsp_problem *problem, const tsp_options *options) {
    tsp_solution *solution;
    double length;
    OK(tsp_solve(problem, options, &solution));
    OK(tsp_problem_length(problem, tsp_solution_order(solution), tsp_solution_count(solution), &length));
    CHECK(length == tsp_solution_length(solution));
    return solution;
}

static inline double solved_length(const tsp_problem *problem, const tsp_options *options) {
    tsp_solution *solution = solved(problem, options);
    double length = tsp_solution_length(solution);
    tsp_solution_free(solution);
    return length;
}
