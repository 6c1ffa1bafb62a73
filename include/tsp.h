// Tourloom's C interface: put stops in the best order.
//
// Make a tsp_problem, call tsp_solve, and read the tsp_solution. Stops are numbered from 0.
//
// Errors     A call that can fail returns a tsp_status, and tsp_last_error names the cause. A failed call
//            changes no handle, and sets its `out` pointer to NULL. A function that returns a value instead
//            gives NULL, 0, false or NaN for a NULL handle. Pointers may be NULL only where that is said.
// Ownership  Each handle is yours until you pass it to its tsp_*_free. Arrays, strings and other handles that
//            you pass in are copied, so you may free them as soon as the call returns.
// Threads    Many threads may pass one handle as `const` at the same time. A handle that is being changed or
//            freed must not be in use anywhere else.
// Limits     Input past a TSP_MAX_* limit is TSP_ERROR_TOO_LARGE before it is read. So is work whose memory cannot
//            be allocated when it begins. Coordinates and costs are finite, and at most 1e150 in size.
// The host   The library prints nothing, writes no file, opens no socket and handles no signal. Its threads end
//            before their solve returns. After dlclose the shared library stays in memory, since threads that have
//            used it run its code as they end; link a plug-in that holds the static library with -z nodelete.
// Aborts     The process can still end if an allocation of a few kilobytes fails, if something else takes the
//            memory that a running solve counted on, if the system kills it for memory that was overcommitted, or
//            if a thread calls with under 256 KiB of stack. A fault in Tourloom is TSP_ERROR_INTERNAL, and one on
//            a solve's own threads is also printed.

#ifndef TSP_H
#define TSP_H

// `make header` writes this file from src/ffi. Do not edit it.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The most stops that a problem with coordinates may have.
#define TSP_MAX_STOPS 20000000

// The most stops that a cost matrix may have.
#define TSP_MAX_MATRIX_STOPS 30000

// The most stops that an exact solve proves.
#define TSP_MAX_EXACT_STOPS 5000

// The widest beam, and the most rollouts.
#define TSP_MAX_WIDTH 1048576

// The most threads that one solve takes.
#define TSP_MAX_THREADS 1024

// The largest TSPLIB file.
#define TSP_MAX_FILE_BYTES 4294967296

// How a call went. tsp_last_error names the cause of any status but TSP_OK.
typedef enum {
  // The call succeeded.
  TSP_OK = 0,
  // A value, an option or the content of a file is wrong, or a pointer is NULL.
  TSP_ERROR_INVALID_INPUT = 1,
  // A file could not be read.
  TSP_ERROR_IO = 2,
  // The input is past a stated limit, or does not fit in memory.
  TSP_ERROR_TOO_LARGE = 3,
  // The input is sound, but the reader or the method asked for cannot serve it.
  TSP_ERROR_UNSUPPORTED = 4,
  // It is certain that no route obeys the constraints.
  TSP_ERROR_INFEASIBLE = 5,
  // No route that obeys the constraints was found, though one may exist.
  TSP_ERROR_NO_ROUTE_FOUND = 6,
  // The model is corrupt, or not one that this version runs.
  TSP_ERROR_MODEL = 7,
  // ONNX Runtime is missing or failed, or a thread could not be started.
  TSP_ERROR_RUNTIME = 8,
  // The device asked for cannot be used.
  TSP_ERROR_DEVICE = 9,
  // A fault in Tourloom itself.
  TSP_ERROR_INTERNAL = 10,
  // Work that has no partial result was cancelled, or ran out of time. A solve gives its best route instead.
  TSP_ERROR_INTERRUPTED = 11,
} tsp_status;

// How a route is found.
typedef enum {
  // Whichever measures best: the GCN for long runs on large problems, or if a model, a width or CUDA is asked for.
  TSP_METHOD_AUTO = 0,
  // Local search on geometric candidates. It needs no ONNX Runtime.
  TSP_METHOD_CLASSIC = 1,
  // The graph network's heat map drives a beam search and ranks the search's candidates.
  TSP_METHOD_GCN = 2,
  // The Attention Model builds the route that the search starts from. It takes up to 1,000 stops.
  TSP_METHOD_AM = 3,
  // The same, with persistence landscapes as its graph embedding.
  TSP_METHOD_AM_P = 4,
  // The same, encoding the remaining stops again after every tenth of them.
  TSP_METHOD_AM_D = 5,
} tsp_method;

// Where a model runs. The search always runs on the CPU.
typedef enum {
  // The CPU, since no GPU has been measured against it. tsp_solution_device names the device that ran.
  TSP_DEVICE_AUTO = 0,
  // The CPU.
  TSP_DEVICE_CPU = 1,
  // The GPU of tsp_options_set_gpu. The solve fails if the model cannot run there.
  TSP_DEVICE_CUDA = 2,
} tsp_device;

// Why a solve ended.
typedef enum {
  // The work asked for is done.
  TSP_ENDING_FINISHED = 0,
  // The route is proved shortest.
  TSP_ENDING_PROVED = 1,
  // The route is as short as tsp_options_set_stop_at asked.
  TSP_ENDING_TARGET_REACHED = 2,
  // The time limit ran out.
  TSP_ENDING_TIME_LIMIT = 3,
  // The caller cancelled.
  TSP_ENDING_CANCELLED = 4,
} tsp_ending;

// Which of the beam's finished routes is taken.
typedef enum {
  // The shortest.
  TSP_BEAM_PICK_SHORTEST = 0,
  // The one that the model finds most probable.
  TSP_BEAM_PICK_MOST_PROBABLE = 1,
} tsp_beam_pick;

// When a solve finds a lower bound, which tsp_solution_lower_bound gives.
typedef enum {
  // Where it adds under a tenth to the solve.
  TSP_BOUND_AUTO = 0,
  // Always, unless the solve is cut short first.
  TSP_BOUND_ALWAYS = 1,
  // Only as part of a proof.
  TSP_BOUND_NEVER = 2,
} tsp_bound;

// The filtration that a persistence diagram is taken of.
typedef enum {
  // Vietoris-Rips, whose scales are edge lengths.
  TSP_COMPLEX_RIPS = 0,
  // Cech, whose scales are radii.
  TSP_COMPLEX_CECH = 1,
} tsp_complex;

// A TSPLIB EDGE_WEIGHT_TYPE that computes whole-number costs from coordinates.
typedef enum {
  // The straight line, rounded to the nearest whole number with halves going up.
  TSP_TSPLIB_EUC_2D = 0,
  // The same in space.
  TSP_TSPLIB_EUC_3D = 1,
  // The straight line, rounded up.
  TSP_TSPLIB_CEIL_2D = 2,
  // The sum of the distances along the axes, rounded.
  TSP_TSPLIB_MAN_2D = 3,
  // The same in space.
  TSP_TSPLIB_MAN_3D = 4,
  // The largest rounded distance along an axis.
  TSP_TSPLIB_MAX_2D = 5,
  // The same in space.
  TSP_TSPLIB_MAX_3D = 6,
  // The straight line over the square root of 10, rounded up.
  TSP_TSPLIB_ATT = 7,
  // Kilometres on a sphere, from latitude and longitude written as degrees.minutes.
  TSP_TSPLIB_GEO = 8,
  // Metres on a sphere, from latitude and longitude in decimal degrees.
  TSP_TSPLIB_GEOM = 9,
} tsp_tsplib_rule;

// A flag that ends solves early.
typedef struct tsp_cancel tsp_cancel;

// The scales at which clusters of points merge (dimension 0), and at which loops open and fill in (dimension 1).
typedef struct tsp_diagram tsp_diagram;

// The graph network's opinion of the edges near each stop.
typedef struct tsp_heat_map tsp_heat_map;

// The runtime, its providers, the GPUs and the models.
typedef struct tsp_inventory tsp_inventory;

// The settings of a solve. One handle can serve many solves.
typedef struct tsp_options tsp_options;

// The stops to visit, what the legs between them cost, and what the route must obey.
// A new problem asks for a closed tour, reported from stop 0.
typedef struct tsp_problem tsp_problem;

// A route through every stop, or the flights within a range, or the route on a budget.
typedef struct tsp_solution tsp_solution;

// Loads each model once, and keeps it between solves. Many threads may solve with one at the same time.
typedef struct tsp_solver tsp_solver;

// Gives problem number `index` of a batch, or NULL to end the batch. The problem stays yours, and is copied before any
// other function of yours is called.
typedef const tsp_problem *(*tsp_batch_source)(size_t index, void *user_data);

// Receives the result of problem number `index`. With TSP_OK, `solution` is yours to free. With another `status` it is
// NULL, and tsp_last_error names the cause. Return true to go on, or false to end the batch at once.
typedef bool (*tsp_batch_receiver)(size_t index, tsp_status status, tsp_solution *solution, void *user_data);

// One edge of a heat map.
typedef struct {
  // The stops that the edge joins.
  uint32_t stops[2];
  // The model's probability that the edge is in the shortest tour.
  float probability;
} tsp_heat_edge;

// How far a solve has come. Later versions may add fields at the end.
typedef struct {
  // The length of the best route so far, to about 12 digits. INFINITY while there is none.
  double length;
  // The share of the effort or the time limit that is used up, from 0 to 1.
  double fraction;
  // Seconds since the solve began.
  double seconds;
} tsp_progress;

// Hears of `progress`, which is valid during the call, with the `user_data` that was given. It runs on the thread
// that called the solve: for the first route, about 20 times a second, and at the end. It may call
// tsp_cancel_request. It must return, and must not throw, longjmp, or change a handle that the solve is using.
typedef void (*tsp_progress_callback)(const tsp_progress *progress, void *user_data);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". The string lasts as long as the library.
const char *tsp_version(void);

// Solves up to `count` problems side by side with `solver`, each as tsp_solver_solve would on one thread. Give SIZE_MAX
// if you do not know how many there are. `source` is asked for each in turn, a bounded number ahead, and `receiver` gets
// each result in the same order. Both get `user_data`, run on the calling thread, and must not throw or longjmp.
//
// `options` may be NULL. Its progress tells of the whole batch: the share of `count` that is received, and the sum of the
// lengths found. After a cancellation the problems in progress give their best routes so far, and the rest give nothing.
// A problem fails alone. The call fails only for what would fail them all: the options, the model or the device.
tsp_status tsp_solver_solve_batch(const tsp_solver *solver,
                                  size_t count,
                                  tsp_batch_source source,
                                  tsp_batch_receiver receiver,
                                  void *user_data,
                                  const tsp_options *options);

// Finds the exact persistence diagram of points on a plane. `xy` holds x and y for each of `count` points, and may be
// NULL if there are none. `complex` is a tsp_complex. `out` receives the diagram.
tsp_status tsp_diagram_from_points(const double *xy, size_t count, int complex, tsp_diagram **out);

// Finds the diagram of the stops of `problem`, which lie on a plane, or on the Earth near enough to be laid flat, in
// metres. Others are TSP_ERROR_UNSUPPORTED. `complex` is a tsp_complex. `options` may be NULL; its
// cancel flag and time limit end the work with TSP_ERROR_INTERRUPTED. `out` receives the diagram.
tsp_status tsp_diagram_from_problem(const tsp_problem *problem,
                                    int complex,
                                    const tsp_options *options,
                                    tsp_diagram **out);

// The number of pairs that `diagram` has in `dimension` 0 or 1, and 0 in any other.
size_t tsp_diagram_count(const tsp_diagram *diagram, size_t dimension);

// Birth and death for each finite pair of positive persistence in `dimension` 0 or 1, sorted, and NULL in any other.
// The array has twice tsp_diagram_count entries, and lasts until `diagram` is freed.
const double *tsp_diagram_pairs(const tsp_diagram *diagram, size_t dimension);

// Samples the first `count` landscapes of `dimension` 0 or 1 of `diagram`. At scale t, the k-th is the k-th largest
// of min(t - birth, death - t) over the pairs, and never below 0. Each has `samples` evenly spaced values, at least 2,
// the first at the scale `from` and the last at `to`. `values` receives count * samples numbers, one landscape after
// another.
tsp_status tsp_diagram_landscapes(const tsp_diagram *diagram,
                                  size_t dimension,
                                  size_t count,
                                  size_t samples,
                                  double from,
                                  double to,
                                  double *values);

// Frees `diagram`, which may be NULL, and its pairs.
void tsp_diagram_free(tsp_diagram *diagram);

// Makes `problem` ask for several flights that together visit every stop, each of cost at most `range`, at the least
// total cost. They are round trips from its start, or from stop 0; on an open path they run from its start to its
// end. Each pays the own costs of its stops, the start's and the end's too. A solve refuses a stop that is out of
// reach with TSP_ERROR_INFEASIBLE, and tsp_last_error_needed gives the range that it needs.
tsp_status tsp_problem_set_range(tsp_problem *problem, double range);

// Makes `problem` ask for the one route, closed or open, of cost at most `budget` that collects the most prize.
// tsp_options_set_stop_at then gives a prize that is enough. A problem has a range or a budget, never both.
tsp_status tsp_problem_set_budget(tsp_problem *problem, double budget);

// Sets the `prize`, from 0 up and by default 1, for visiting `stop` of `problem`. It matters only with a budget.
tsp_status tsp_problem_set_prize(tsp_problem *problem, size_t stop, double prize);

// Makes a route on a budget through `problem` visit `stop`, whatever its prize.
tsp_status tsp_problem_require_stop(tsp_problem *problem, size_t stop);

// Finds the cost that is held against the range or the budget of `problem`, for the `count` stops in `order`.
// `out` receives it: INFINITY if a leg is forbidden, and NaN if the call fails.
tsp_status tsp_problem_flight_length(const tsp_problem *problem, const uint32_t *order, size_t count, double *out);

// The number of flights in `solution`, which is 0 without a range.
size_t tsp_solution_flight_count(const tsp_solution *solution);

// The stops of one `flight`, counted from 0, beginning with the start, or NULL if there is no such flight.
// The array has tsp_solution_flight_stop_count entries, and lasts until `solution` is freed.
const uint32_t *tsp_solution_flight_order(const tsp_solution *solution, size_t flight);

// The number of stops of one `flight` of `solution`, or 0 if there is no such flight.
size_t tsp_solution_flight_stop_count(const tsp_solution *solution, size_t flight);

// The cost of one `flight` of `solution`, which is never above the range, or NaN if there is no such flight.
double tsp_solution_flight_length(const tsp_solution *solution, size_t flight);

// The prize that `solution` collects, its first stop's included, or NaN without a budget.
double tsp_solution_prize(const tsp_solution *solution);

// The stops that a route on a budget does not visit.
// The array has tsp_solution_left_out_count entries, and lasts until `solution` is freed.
const uint32_t *tsp_solution_left_out(const tsp_solution *solution);

// The number of stops that `solution` leaves out.
size_t tsp_solution_left_out_count(const tsp_solution *solution);

// Why this thread's last failed call failed, as UTF-8, or "" if none has. It is never NULL, and is valid until
// this thread's next call of a function whose name does not begin with tsp_last_error.
const char *tsp_last_error(void);

// The stops that tsp_last_error mentions, in its order, so that you can point at them. The array is valid as long
// as the message. `count` receives how many there are, often 0; if it is NULL, so is the result.
const size_t *tsp_last_error_stops(size_t *count);

// The range or the budget that tsp_last_error says is needed, or NaN if it is about something else.
double tsp_last_error_needed(void);

// Runs the graph network of `solver` on `problem`. `options` chooses the model and the device, or is NULL.
// `out` receives the heat map.
tsp_status tsp_solver_heat_map(const tsp_solver *solver,
                               const tsp_problem *problem,
                               const tsp_options *options,
                               tsp_heat_map **out);

// Each edge once. The array has tsp_heat_map_count entries, and lasts until `heat_map` is freed.
const tsp_heat_edge *tsp_heat_map_edges(const tsp_heat_map *heat_map);

// The number of edges in `heat_map`.
size_t tsp_heat_map_count(const tsp_heat_map *heat_map);

// Frees `heat_map`, which may be NULL, and its edges.
void tsp_heat_map_free(tsp_heat_map *heat_map);

// Loads ONNX Runtime for `solver`, tries CUDA, and loads each model on the device in `options`, which may be NULL.
// `out` receives what was found.
tsp_status tsp_solver_inventory(const tsp_solver *solver, const tsp_options *options, tsp_inventory **out);

// All of `inventory` for reading, as lines of UTF-8 that last until it is freed. If there is no GPU, they say why.
const char *tsp_inventory_text(const tsp_inventory *inventory);

// The number of GPUs in `inventory`, which is 0 if no model can run on CUDA.
size_t tsp_inventory_gpu_count(const tsp_inventory *inventory);

// Frees `inventory`, which may be NULL, and its text.
void tsp_inventory_free(tsp_inventory *inventory);

// Makes options with every default. `out` receives them.
tsp_status tsp_options_new(tsp_options **out);

// Frees `options`, which may be NULL.
void tsp_options_free(tsp_options *options);

// Sets the `method` in `options`: a tsp_method, by default TSP_METHOD_AUTO.
// A method asked for by name runs or fails; it never falls back.
tsp_status tsp_options_set_method(tsp_options *options, int method);

// Sets the `device` in `options`: a tsp_device, by default TSP_DEVICE_AUTO.
tsp_status tsp_options_set_device(tsp_options *options, int device);

// Sets in `options` the `index` of the GPU, numbered from 0 as CUDA does. The device must then be TSP_DEVICE_CUDA,
// which by default takes the first.
tsp_status tsp_options_set_gpu(tsp_options *options, size_t index);

// Sets in `options` the most `bytes` that the model's weights and tensors take on the GPU. The device must then be
// TSP_DEVICE_CUDA. The default, 0, is no limit.
tsp_status tsp_options_set_gpu_memory(tsp_options *options, size_t bytes);

// Sets in `options` whether local search is to `improve` the constructed route. By default it does.
tsp_status tsp_options_set_improve(tsp_options *options, bool improve);

// Sets in `options` the beam's `width`, or the most rollouts of an attention model, where 1 is greedy. The default, 0,
// chooses by the size of the problem.
tsp_status tsp_options_set_width(tsp_options *options, size_t width);

// Sets in `options` which of the beam's routes to `pick`: a tsp_beam_pick, by default the shortest.
tsp_status tsp_options_set_beam_pick(tsp_options *options, int pick);

// Sets in `options` whether an attention model is to `sample` all its rollouts but the first. By default it decodes
// greedily from other starts and in mirror images first.
tsp_status tsp_options_set_sample(tsp_options *options, bool sample);

// Sets in `options` the `path` of an ONNX model, which a solver loads once, and again if the file changes. The default,
// NULL, is the embedded model.
tsp_status tsp_options_set_model(tsp_options *options, const char *path);

// Sets the `effort` in `options`, a factor from 0 up on the work of the search.
// Until it is set it is 1, or there is no bound on work if there is a time limit.
tsp_status tsp_options_set_effort(tsp_options *options, double effort);

// Sets in `options` the most `seconds` that a solve takes, set-up included. Without an effort, the solve uses them
// all, unless its route is proved shortest or is short enough. The default, INFINITY, is no limit.
tsp_status tsp_options_set_time_limit(tsp_options *options, double seconds);

// Sets in `options` a `length` that is short enough to end the solve. The default, -INFINITY, is none.
tsp_status tsp_options_set_stop_at(tsp_options *options, double length);

// Sets in `options` whether the solve is `exact`: it goes on until its route is proved shortest. By default it is not.
// At a time limit it returns the best route and the best bound. Past TSP_MAX_EXACT_STOPS it finds only the bound, and
// is refused without a time limit.
tsp_status tsp_options_set_exact(tsp_options *options, bool exact);

// Sets in `options` when a lower `bound` is found: a tsp_bound, by default TSP_BOUND_AUTO.
tsp_status tsp_options_set_bound(tsp_options *options, int bound);

// Sets in `options` the most `threads` that work at a time. With 1, the default, none is started, but for a batch on
// CUDA.
tsp_status tsp_options_set_threads(tsp_options *options, size_t threads);

// Sets the `seed` in `options`, by default 0.
// The same problem, seed and number of threads give the same order, unless a time limit ends the solve.
tsp_status tsp_options_set_seed(tsp_options *options, uint64_t seed);

// Sets the progress `callback` in `options`, or none with NULL. `user_data` may be NULL, and is only passed on.
tsp_status tsp_options_set_progress(tsp_options *options, tsp_progress_callback callback, void *user_data);

// Makes solves with `options` watch the flag `cancel`, or none with NULL. Either handle may be freed first.
tsp_status tsp_options_set_cancel(tsp_options *options, const tsp_cancel *cancel);

// Makes a flag that is not raised. `out` receives it.
tsp_status tsp_cancel_new(tsp_cancel **out);

// Raises the flag `cancel` for good, from any thread or a signal handler; NULL does nothing. Every solve that
// watches it, now or later, returns its best route so far, with TSP_ENDING_CANCELLED.
void tsp_cancel_request(const tsp_cancel *cancel);

// Whether the flag `cancel` is raised.
bool tsp_cancel_is_requested(const tsp_cancel *cancel);

// Frees `cancel`, which may be NULL.
void tsp_cancel_free(tsp_cancel *cancel);

// Makes a problem of points on a plane, with straight-line costs.
// `xy` holds x and y for each of `count` stops. `out` receives the problem.
tsp_status tsp_problem_from_points(const double *xy, size_t count, tsp_problem **out);

// Makes a problem of points in space, with straight-line costs.
// `xyz` holds x, y and z for each of `count` stops. `out` receives the problem.
tsp_status tsp_problem_from_points_3d(const double *xyz, size_t count, tsp_problem **out);

// Makes a problem of places on the Earth. Costs are WGS84 geodesics in metres, and altitude adds by Pythagoras.
// `lat_lon` holds degrees north and degrees east for each of `count` stops. `altitudes` holds `count` heights in
// metres above one shared level, or is NULL. `out` receives the problem.
tsp_status tsp_problem_from_places(const double *lat_lon, const double *altitudes, size_t count, tsp_problem **out);

// Makes a problem from a square matrix, which need not be symmetric. `costs[from * count + to]` is the cost of a
// leg between two of the `count` stops. INFINITY forbids a leg, and the diagonal is ignored.
// `out` receives the problem.
tsp_status tsp_problem_from_matrix(const double *costs, size_t count, tsp_problem **out);

// Makes a problem with TSPLIB's whole-number costs. `rule` is a tsp_tsplib_rule. `coordinates` holds three values
// for each of `count` stops under a _3D rule, and two under the others. `out` receives the problem.
tsp_status tsp_problem_from_tsplib_coordinates(const double *coordinates, size_t count, int rule, tsp_problem **out);

// Reads the TSPLIB file of type TSP or ATSP at `path`. Its node 1 is stop 0, but an error about the file numbers
// stops as the file does. `out` receives the problem.
tsp_status tsp_problem_from_tsplib_file(const char *path, tsp_problem **out);

// As tsp_problem_from_tsplib_file, where the string `text` holds the file's content. `out` receives the problem.
tsp_status tsp_problem_from_tsplib_text(const char *text, tsp_problem **out);

// Frees `problem`, which may be NULL. Its solutions stay valid.
void tsp_problem_free(tsp_problem *problem);

// The number of stops in `problem`.
size_t tsp_problem_count(const tsp_problem *problem);

// Finds the cost in `problem` of going straight from stop `from` to stop `to`.
// `out` receives it: INFINITY if the leg is forbidden, and NaN if the call fails.
tsp_status tsp_problem_leg(const tsp_problem *problem, size_t from, size_t to, double *out);

// Finds the length of a route through `problem`, with the leg back unless the route is open. `order` holds each
// stop once, `count` in all. `out` receives the length: INFINITY if a leg is forbidden, and NaN if the call fails.
tsp_status tsp_problem_length(const tsp_problem *problem, const uint32_t *order, size_t count, double *out);

// Lays the stops of `problem` out flat for drawing, with x to the east and y to the north. A matrix has no layout.
// `xy` receives x and y for each of `count` stops, which must be the problem's number.
tsp_status tsp_problem_plane_points(const tsp_problem *problem, double *xy, size_t count);

// Makes `problem` ask for an open path if `open` is true, and else for a closed tour, which frees its end.
tsp_status tsp_problem_set_open(tsp_problem *problem, bool open);

// Makes the route through `problem` begin at `stop`.
tsp_status tsp_problem_set_start(tsp_problem *problem, size_t stop);

// Makes the route through `problem` an open path that ends at `stop`. If it also starts there, it is a closed tour.
tsp_status tsp_problem_set_end(tsp_problem *problem, size_t stop);

// Turns the lengths of `problem`, which has points or places, into flight times in a steady, level wind.
// `airspeed` and `wind_speed` are in metres a second for places, and in the points' unit otherwise; the wind must
// be the slower. `from_degrees` is where it comes from, clockwise from true north or from the y axis.
tsp_status tsp_problem_set_wind(tsp_problem *problem, double airspeed, double wind_speed, double from_degrees);

// Makes the route through `problem` leave `stop` from another point than it arrives at, as a survey does.
// For places, `x`, `y` and `z` are latitude, longitude and altitude. On a plane, `z` is 0.
tsp_status tsp_problem_set_exit(tsp_problem *problem, size_t stop, double x, double y, double z);

// Gives `stop` a `cost` of its own, which counts towards the length of every route through `problem`
// that visits it, and against a range or a budget.
tsp_status tsp_problem_set_stop_cost(tsp_problem *problem, size_t stop, double cost);

// Forbids the route through `problem` to go straight from stop `from` to stop `to`. The leg back stays as it is.
tsp_status tsp_problem_forbid_leg(tsp_problem *problem, size_t from, size_t to);

// Requires the route through `problem` to go straight from stop `from` to stop `to`, in that direction.
tsp_status tsp_problem_require_leg(tsp_problem *problem, size_t from, size_t to);

// Requires stops `a` and `b` to be neighbours on the route through `problem`, in either order.
// A solve refuses this together with one-way costs or legs, where tsp_problem_require_leg serves.
tsp_status tsp_problem_require_edge(tsp_problem *problem, size_t a, size_t b);

// Gives `problem` a route to improve on. `order` holds each stop once, `count` in all.
// If it obeys the problem's shape and constraints, the solution is never longer.
tsp_status tsp_problem_set_initial_order(tsp_problem *problem, const uint32_t *order, size_t count);

// Whether `problem` asks for an open path, with no leg back to its first stop.
bool tsp_problem_is_open(const tsp_problem *problem);

// Whether the first stop of `problem` is fixed. If so, `stop` receives it, unless that is NULL.
bool tsp_problem_start(const tsp_problem *problem, size_t *stop);

// Whether the last stop of `problem` is fixed. If so, `stop` receives it, unless that is NULL.
bool tsp_problem_end(const tsp_problem *problem, size_t *stop);

// Each stop once, in the order to visit them. A closed tour does not repeat its first stop. With a range these
// are the flights end to end, and with a budget only the stops that are visited.
// The array has tsp_solution_count entries, and lasts until `solution` is freed.
const uint32_t *tsp_solution_order(const tsp_solution *solution);

// The number of stops in `solution`.
size_t tsp_solution_count(const tsp_solution *solution);

// The cost of `solution` in the problem's own units, as tsp_problem_length gives it. With a range, it is the sum over
// the flights.
double tsp_solution_length(const tsp_solution *solution);

// A length that no route beats, or -INFINITY if `solution` knows of none.
double tsp_solution_lower_bound(const tsp_solution *solution);

// Whether `solution` is proved shortest, to 1e-9 relative. That is exact for whole numbers that sum to under 1e9.
bool tsp_solution_is_optimal(const tsp_solution *solution);

// The method that found `solution`, never TSP_METHOD_AUTO.
tsp_method tsp_solution_method(const tsp_solution *solution);

// The device that ran the method of `solution`, never TSP_DEVICE_AUTO.
tsp_device tsp_solution_device(const tsp_solution *solution);

// Why the solve that gave `solution` ended.
tsp_ending tsp_solution_ending(const tsp_solution *solution);

// The seconds that it took to find `solution`.
double tsp_solution_seconds(const tsp_solution *solution);

// Frees `solution`, which may be NULL, and its order.
void tsp_solution_free(tsp_solution *solution);

// Finds a short route through the stops of `problem`, with a solver that the whole process shares.
// `options` may be NULL for the defaults. `out` receives the solution.
tsp_status tsp_solve(const tsp_problem *problem, const tsp_options *options, tsp_solution **out);

// Makes a solver, which loads ONNX Runtime when a model first needs it. `runtime_path` is the path of
// libonnxruntime.so. If it is NULL, that is $TOURLOOM_ORT_LIBRARY, or else the file beside this library, or else
// the system's. A process keeps the first runtime that loads. `out` receives the solver.
tsp_status tsp_solver_new(const char *runtime_path, tsp_solver **out);

// As tsp_solve, with your own `solver`, for `problem`. `options` may be NULL. `out` receives the solution.
tsp_status tsp_solver_solve(const tsp_solver *solver,
                            const tsp_problem *problem,
                            const tsp_options *options,
                            tsp_solution **out);

// Frees `solver`, which may be NULL, and its models. Its solutions stay valid.
void tsp_solver_free(tsp_solver *solver);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TSP_H */
