// Orders a drone's waypoints for the shortest flight time in a wind, from take-off to a separate landing site.
//
//     cc examples/waypoints.c -Iinclude -Ltarget/release -ltourloom -Wl,-rpath,"$PWD/target/release" -o waypoints

#include <stdio.h>
#include <stdlib.h>
#include <tsp.h>

enum { COUNT = 8, TAKE_OFF = 0, LANDING = COUNT - 1 };

static const char *const names[COUNT] = {"take-off", "mast", "weir", "barn", "bridge", "silo", "pylon", "landing"};
static const double lat_lon[2 * COUNT] = {
    47.3977, 8.5456, 47.4090, 8.5710, 47.3935, 8.5530, 47.4120, 8.5560,
    47.3950, 8.5690, 47.4050, 8.5480, 47.4020, 8.5620, 47.4010, 8.5780,
};
static const double altitudes[COUNT] = {0, 90, 40, 50, 40, 70, 80, 0};

static const double airspeed = 15;   // m/s
static const double wind_speed = 6;  // m/s
static const double wind_from = 270; // degrees: a west wind

int main(void) {
    tsp_problem *problem;
    tsp_solution *solution;
    if (tsp_problem_from_places(lat_lon, altitudes, COUNT, &problem) != TSP_OK ||
        tsp_problem_set_start(problem, TAKE_OFF) != TSP_OK ||
        tsp_problem_set_end(problem, LANDING) != TSP_OK ||
        // Without this call, costs are metres. With it, they are seconds.
        tsp_problem_set_wind(problem, airspeed, wind_speed, wind_from) != TSP_OK ||
        tsp_solve(problem, NULL, &solution) != TSP_OK) {
        fprintf(stderr, "error: %s\n", tsp_last_error());
        tsp_problem_free(problem);
        return EXIT_FAILURE;
    }

    const uint32_t *order = tsp_solution_order(solution);
    for (size_t i = 0; i < tsp_solution_count(solution); i++) {
        uint32_t stop = order[i];
        printf("%-8s %9.4f %9.4f %4.0f m\n", names[stop], lat_lon[2 * stop], lat_lon[2 * stop + 1], altitudes[stop]);
    }
    printf("flight time: %.0f s\n", tsp_solution_length(solution));

    tsp_solution_free(solution);
    tsp_problem_free(problem);
    return EXIT_SUCCESS;
}
