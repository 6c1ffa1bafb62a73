// Turns any bytes into a sequence of calls, and checks what each returns. The fuzzer and the soak both play these.

#include "check.h"

enum { MOST_STOPS = 24, MOST_SAMPLES = 8, MOST_IN_BATCH = 3 };

#define PICK(self, table) (table)[byte(self) % (sizeof(table) / sizeof *(table))]
// A handle, or now and then NULL.
#define OR_NULL(self, handle) (byte(self) == 0xff ? NULL : (handle))

typedef struct {
    const uint8_t *next, *end;
    const tsp_solver *solver;
    tsp_problem *problem;
    tsp_options *options;
    tsp_cancel *cancel;
    // The range or the budget, if there is one.
    double limit;
    // What the solves since the problem last changed have shown.
    double shortest, bound;
    // Of all results but times. The same bytes must always give the same digest.
    uint64_t digest;
    size_t calls;
} player;

static uint8_t byte(player *self) {
    return self->next < self->end ? *self->next++ : 0;
}

static double number(player *self) {
    static const double odd[] = {-0.0, -1,   -90,   90,     180,    360,    0.1,      1e-9,      1e-300, 5e-324,
                                 1e9,  1e18, 1e150, -1e150, 1e151, 1e308, INFINITY, -INFINITY, NAN};
    uint8_t choice = byte(self);
    return choice < 0xfc ? choice / 4.0 : PICK(self, odd);
}

static size_t stop(player *self) {
    static const size_t odd[] = {MOST_STOPS, UINT32_MAX, (size_t)UINT32_MAX + 1, SIZE_MAX};
    size_t count = tsp_problem_count(self->problem), choice = byte(self);
    return choice < 0xfc && count ? choice % count : PICK(self, odd);
}

// A constant of an enumeration with `count` of them, or one just outside it.
static int constant(player *self, int count) {
    return byte(self) % (count + 2) - 1;
}

// On the heap and of the exact size, so that a memory checker sees a read past the end.
static double *numbers(player *self, size_t count) {
    double *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = number(self);
    return values;
}

static uint32_t *shuffled(player *self, size_t count) {
    uint32_t *order = malloc(count * sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t other = i - byte(self) % (i + 1);
        order[i] = (uint32_t)i;
        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
    if (count && byte(self) >= 0xf0) order[0] = (uint32_t)stop(self);
    return order;
}

static void record(player *self, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) self->digest = (self->digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
}

static bool went(player *self, tsp_status status) {
    self->calls++;
    record(self, &status, sizeof status);
    if (status == TSP_OK) return true;
    CHECK(status != TSP_ERROR_INTERNAL && *tsp_last_error());
    record(self, tsp_last_error(), strlen(tsp_last_error()));
    size_t count;
    const size_t *stops = tsp_last_error_stops(&count);
    record(self, stops, count * sizeof *stops);
    return false;
}

static void forget_solves(player *self) {
    self->shortest = INFINITY;
    self->bound = -INFINITY;
}

static void make_problem(player *self) {
    static const size_t too_many[] = {TSP_MAX_STOPS + 1, (size_t)1 << 32, SIZE_MAX};
    int kind = byte(self) % 5, rule = constant(self, TSP_TSPLIB_GEOM + 1);
    size_t count = byte(self) % (MOST_STOPS + 1);
    bool in_space = rule == TSP_TSPLIB_EUC_3D || rule == TSP_TSPLIB_MAN_3D || rule == TSP_TSPLIB_MAX_3D;
    size_t per_stop[] = {2, 3, 3, count, in_space ? 3 : 2};
    double *values = numbers(self, count * per_stop[kind]), *given = OR_NULL(self, values);
    double *altitudes = kind == 2 && byte(self) % 2 ? values + 2 * count : NULL;
    if (byte(self) == 0xff) count = PICK(self, too_many);
    tsp_problem *made;
    tsp_status status = kind == 0   ? tsp_problem_from_points(given, count, &made)
                        : kind == 1 ? tsp_problem_from_points_3d(given, count, &made)
                        : kind == 2 ? tsp_problem_from_places(given, altitudes, count, &made)
                        : kind == 3 ? tsp_problem_from_matrix(given, count, &made)
                                    : tsp_problem_from_tsplib_coordinates(given, count, rule, &made);
    free(values);
    CHECK(went(self, status) == (made != NULL));
    if (!made) return;
    tsp_problem_free(self->problem);
    self->problem = made;
    self->limit = NAN;
    forget_solves(self);
}

static tsp_status set_initial_order(player *self, tsp_problem *problem) {
    size_t count = tsp_problem_count(problem);
    uint32_t *order = shuffled(self, count);
    tsp_status status = tsp_problem_set_initial_order(problem, order, count);
    free(order);
    return status;
}

static tsp_status set_limit(player *self, tsp_problem *problem, bool is_range, double limit) {
    tsp_status status = is_range ? tsp_problem_set_range(problem, limit) : tsp_problem_set_budget(problem, limit);
    if (status == TSP_OK) self->limit = limit;
    return status;
}

static tsp_status change_problem(player *self) {
    tsp_problem *problem = OR_NULL(self, self->problem);
    int change = byte(self) % 13;
    size_t a = stop(self), b = stop(self);
    double x = number(self), y = number(self), z = number(self);
    forget_solves(self);
    switch (change) {
        case 0: return tsp_problem_set_open(problem, a % 2);
        case 1: return tsp_problem_set_start(problem, a);
        case 2: return tsp_problem_set_end(problem, a);
        case 3: return tsp_problem_set_wind(problem, x, y, z);
        case 4: return tsp_problem_set_exit(problem, a, x, y, z);
        case 5: return tsp_problem_set_stop_cost(problem, a, x);
        case 6: return tsp_problem_forbid_leg(problem, a, b);
        case 7: return tsp_problem_require_leg(problem, a, b);
        case 8: return tsp_problem_require_edge(problem, a, b);
        case 9: return set_initial_order(self, problem);
        case 10: return set_limit(self, problem, a % 2, x * y);
        case 11: return tsp_problem_set_prize(problem, a, x);
        default: return tsp_problem_require_stop(problem, a);
    }
}

static void hear(const tsp_progress *progress, void *user_data) {
    CHECK(user_data && progress->fraction >= 0 && progress->fraction <= 1 && !isnan(progress->length));
}

// No value that is accepted makes a solve long, or its result depend on the clock.
static tsp_status change_options(player *self) {
    static const double efforts[] = {0, 0.001, 0.02, -1, INFINITY, NAN}, seconds[] = {INFINITY, 0, -1, NAN};
    static const size_t widths[] = {0, 1, 2, 9, SIZE_MAX}, threads[] = {1, 1, 1, 2, 0, SIZE_MAX};
    tsp_options *options = OR_NULL(self, self->options);
    switch (byte(self) % 15) {
        case 0: return tsp_options_set_method(options, constant(self, TSP_METHOD_AM_D + 1));
        case 1: return tsp_options_set_device(options, byte(self) % 3 - 1);
        case 2: return tsp_options_set_improve(options, byte(self) % 2);
        case 3: return tsp_options_set_width(options, PICK(self, widths));
        case 4: return tsp_options_set_beam_pick(options, constant(self, 2));
        case 5: return tsp_options_set_sample(options, byte(self) % 2);
        case 6: return tsp_options_set_model(options, byte(self) == 0xff ? "" : NULL);
        case 7: return tsp_options_set_effort(options, PICK(self, efforts));
        case 8: return tsp_options_set_time_limit(options, PICK(self, seconds));
        case 9: return tsp_options_set_stop_at(options, 16 * number(self));
        case 10: return tsp_options_set_exact(options, byte(self) % 2);
        case 11: return tsp_options_set_bound(options, constant(self, 3));
        case 12: return tsp_options_set_threads(options, PICK(self, threads));
        case 13: return tsp_options_set_seed(options, byte(self));
        default: return tsp_options_set_progress(options, byte(self) % 2 ? hear : NULL, self);
    }
}

static void change_cancel(player *self) {
    switch (byte(self) % 4) {
        case 0: tsp_cancel_request(self->cancel); break;
        case 1: went(self, tsp_options_set_cancel(self->options, OR_NULL(self, self->cancel))); break;
        default: tsp_cancel_free(self->cancel); went(self, tsp_cancel_new(&self->cancel));
    }
}

static void check_flight(player *self, const uint32_t *order, size_t count, double length) {
    double measured;
    OK(tsp_problem_flight_length(self->problem, order, count, &measured));
    CHECK(measured == length && length <= self->limit);
}

static void check_solution(player *self, const tsp_solution *solution) {
    const uint32_t *order = tsp_solution_order(solution);
    size_t count = tsp_solution_count(solution), flights = tsp_solution_flight_count(solution), start;
    double length = tsp_solution_length(solution), measured;
    record(self, order, count * sizeof *order);
    CHECK(isfinite(length) && count + tsp_solution_left_out_count(solution) == tsp_problem_count(self->problem));
    CHECK(!tsp_problem_start(self->problem, &start) || order[0] == start);
    for (size_t i = 0; i < flights; i++) {
        check_flight(self, tsp_solution_flight_order(solution, i), tsp_solution_flight_stop_count(solution, i),
                     tsp_solution_flight_length(solution, i));
    }
    if (!isnan(tsp_solution_prize(solution))) check_flight(self, order, count, length);
    if (!isnan(self->limit)) return;
    OK(tsp_problem_length(self->problem, order, count, &measured));
    CHECK(measured == length);
    self->shortest = fmin(self->shortest, length);
    self->bound = fmax(self->bound, tsp_solution_lower_bound(solution));
}

static void solve(player *self) {
    tsp_solution *solution;
    const tsp_problem *problem = OR_NULL(self, self->problem);
    tsp_status status = byte(self) % 2 ? tsp_solver_solve(self->solver, problem, self->options, &solution)
                                       : tsp_solve(problem, self->options, &solution);
    CHECK(went(self, status) == (solution != NULL));
    if (solution) check_solution(self, solution);
    if (status == TSP_ERROR_INFEASIBLE && isnan(self->limit)) self->bound = INFINITY;
    // No solve may beat what another has proved.
    CHECK(self->bound <= self->shortest || near(self->bound, self->shortest));
    tsp_solution_free(solution);
}

static const tsp_problem *give(size_t index, void *user_data) {
    return index < MOST_IN_BATCH ? ((player *)user_data)->problem : NULL;
}

static bool receive(size_t index, tsp_status status, tsp_solution *solution, void *user_data) {
    player *self = user_data;
    CHECK(index < MOST_IN_BATCH && status != TSP_ERROR_INTERNAL && (status == TSP_OK) == (solution != NULL));
    if (solution) check_solution(self, solution);
    tsp_solution_free(solution);
    return byte(self) < 0xc0;
}

static void solve_batch(player *self) {
    static const size_t counts[] = {0, 1, 2, SIZE_MAX};
    size_t count = PICK(self, counts);
    // How many results come before a cancellation depends on the threads' timing, so a copy hears of them.
    player copy = *self;
    went(self, tsp_solver_solve_batch(OR_NULL(self, self->solver), count, give, receive, &copy, self->options));
}

static void measure(player *self) {
    size_t count = tsp_problem_count(self->problem), from = stop(self), to = stop(self);
    double costs[3], *xy = malloc(2 * count * sizeof *xy);
    uint32_t *order = shuffled(self, count);
    went(self, tsp_problem_leg(self->problem, from, to, &costs[0]));
    went(self, tsp_problem_length(self->problem, order, count, &costs[1]));
    went(self, tsp_problem_flight_length(self->problem, order, byte(self) % (count + 1), &costs[2]));
    record(self, costs, sizeof costs);
    if (went(self, tsp_problem_plane_points(self->problem, xy, count))) record(self, xy, 2 * count * sizeof *xy);
    free(order);
    free(xy);
}

static void find_diagram(player *self) {
    tsp_diagram *diagram;
    went(self, tsp_diagram_from_problem(self->problem, constant(self, 2), self->options, &diagram));
    size_t dimension = byte(self) % 3, count = byte(self) % 3, samples = byte(self) % MOST_SAMPLES;
    const double *pairs = tsp_diagram_pairs(diagram, dimension);
    for (size_t i = 0; i < tsp_diagram_count(diagram, dimension); i++) CHECK(pairs[2 * i] < pairs[2 * i + 1]);
    double from = number(self), to = number(self), *values = malloc(count * samples * sizeof *values);
    if (went(self, tsp_diagram_landscapes(diagram, dimension, count, samples, from, to, values))) {
        record(self, values, count * samples * sizeof *values);
    }
    free(values);
    tsp_diagram_free(diagram);
}

static void find_heat_map(player *self) {
    tsp_heat_map *map;
    went(self, tsp_solver_heat_map(OR_NULL(self, self->solver), self->problem, self->options, &map));
    for (size_t i = 0; i < tsp_heat_map_count(map); i++) {
        tsp_heat_edge edge = tsp_heat_map_edges(map)[i];
        CHECK(edge.probability >= 0 && edge.probability <= 1 && edge.stops[1] < tsp_problem_count(self->problem));
        record(self, edge.stops, sizeof edge.stops);
    }
    tsp_heat_map_free(map);
}

static player play(const tsp_solver *solver, const uint8_t *bytes, size_t size) {
    player self = {.next = bytes, .end = bytes + size, .solver = solver, .options = default_options()};
    OK(tsp_options_set_effort(self.options, 0.001));
    for (make_problem(&self); self.next < self.end;) {
        uint8_t step = byte(&self) % 32;
        if (step < 8) went(&self, change_problem(&self));
        else if (step < 20) went(&self, change_options(&self));
        else if (step < 24) solve(&self);
        else if (step < 25) solve_batch(&self);
        else if (step < 27) make_problem(&self);
        else if (step < 29) measure(&self);
        else if (step < 30) change_cancel(&self);
        else if (step < 31) find_diagram(&self);
        else find_heat_map(&self);
    }
    tsp_problem_free(self.problem);
    tsp_options_free(self.options);
    tsp_cancel_free(self.cancel);
    return self;
}
