// Tourloom for C++17: put stops in the best order.
//
//     auto problem = tourloom::Problem::from_points({{0, 0}, {4, 3}, {4, 0}, {0, 3}});
//     tourloom::Solution solution = tourloom::solve(problem);
//
// tsp.h describes each operation under the same name: Problem::set_wind is tsp_problem_set_wind, Options::seed is
// tsp_options_set_seed, and Solution::prize is tsp_solution_prize. Its rule on threads holds too: many may use one
// object through `const`. Failures throw tourloom::Error. Stops are numbered from 0.

#ifndef TOURLOOM_HPP
#define TOURLOOM_HPP

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tsp.h>
#include <utility>
#include <variant>
#include <vector>

namespace tourloom {

struct Point { double x, y; };
struct Point3 { double x, y, z; };
struct Place { double latitude, longitude; };
struct Pair { double birth, death; };
using Order = std::vector<std::uint32_t>;

// A refusal or a failure. what() names the cause.
struct Error : std::runtime_error {
    Error(tsp_status code, const char *message) : std::runtime_error(message), status(code) {}

    tsp_status status;
    std::vector<std::size_t> stops; // Those that the message mentions.
    std::optional<double> needed;   // The range or the budget that the message says is needed.
};

namespace detail {

// C says by NaN or an infinity that there is no value.
inline std::optional<double> known(double value) {
    return std::isfinite(value) ? std::optional<double>(value) : std::nullopt;
}

template <class T> std::vector<T> copied(const void *items, std::size_t count) {
    std::vector<T> copy(count);
    if (count > 0)
        std::memcpy(copy.data(), items, count * sizeof(T));
    return copy;
}

inline Error last_error(tsp_status status) {
    Error error(status, tsp_last_error());
    std::size_t count = 0;
    const std::size_t *stops = tsp_last_error_stops(&count);
    error.stops = copied<std::size_t>(stops, count);
    error.needed = known(tsp_last_error_needed());
    return error;
}

inline void check(tsp_status status) {
    if (status != TSP_OK)
        throw last_error(status);
}

inline void require(bool holds, const char *message) {
    if (!holds)
        throw Error(TSP_ERROR_INVALID_INPUT, message);
}

inline const char *text(const std::string &string) {
    require(string.find('\0') == std::string::npos, "a path or a text holds a NUL character");
    return string.c_str();
}

// Never null, so that C reports an empty list as that.
template <class Number, class T> const Number *flat(const std::vector<T> &items) {
    static const Number none{};
    return items.empty() ? &none : reinterpret_cast<const Number *>(items.data());
}

// What function(arguments..., &out) gives.
template <class T, class Function, class... Arguments> T output(Function function, Arguments... arguments) {
    T out{};
    check(function(arguments..., &out));
    return out;
}

template <class T, void (*release)(T *)> class Handle {
  public:
    template <class Make, class... Arguments>
    explicit Handle(Make *make, Arguments... arguments) : pointer_(output<T *>(make, arguments...)) {}

    // The C handle, which stays this object's. It is null after a move.
    T *get() noexcept { return pointer_.get(); }
    const T *get() const noexcept { return pointer_.get(); }

  private:
    struct Release {
        void operator()(T *pointer) const noexcept { release(pointer); }
    };
    std::unique_ptr<T, Release> pointer_;
};

} // namespace detail

inline const char *version() noexcept { return tsp_version(); }

// The stops to visit, what the legs between them cost, and what the route must obey.
class Problem : public detail::Handle<tsp_problem, tsp_problem_free> {
  public:
    static Problem from_points(const double *xy, std::size_t count) {
        return Problem(tsp_problem_from_points, xy, count);
    }
    static Problem from_points(const std::vector<Point> &points) {
        return from_points(detail::flat<double>(points), points.size());
    }
    static Problem from_points_3d(const std::vector<Point3> &points) {
        return Problem(tsp_problem_from_points_3d, detail::flat<double>(points), points.size());
    }
    static Problem from_places(const std::vector<Place> &places, const std::vector<double> &altitudes = {}) {
        detail::require(altitudes.empty() || altitudes.size() == places.size(), "each place needs one altitude");
        const double *heights = altitudes.empty() ? nullptr : altitudes.data();
        return Problem(tsp_problem_from_places, detail::flat<double>(places), heights, places.size());
    }
    // The cost of a leg is costs[from * count + to].
    static Problem from_matrix(const double *costs, std::size_t count) {
        return Problem(tsp_problem_from_matrix, costs, count);
    }
    // The same, with the count taken from the size.
    static Problem from_matrix(const std::vector<double> &costs) {
        auto count = static_cast<std::size_t>(std::lround(std::sqrt(costs.size())));
        detail::require(count * count == costs.size(), "the matrix is not square");
        return from_matrix(detail::flat<double>(costs), count);
    }
    static Problem from_tsplib_coordinates(const std::vector<double> &coordinates, tsp_tsplib_rule rule) {
        std::size_t axes = rule == TSP_TSPLIB_EUC_3D || rule == TSP_TSPLIB_MAN_3D || rule == TSP_TSPLIB_MAX_3D ? 3 : 2;
        detail::require(coordinates.size() % axes == 0, "the last stop lacks a coordinate");
        const double *values = detail::flat<double>(coordinates);
        return Problem(tsp_problem_from_tsplib_coordinates, values, coordinates.size() / axes, rule);
    }
    static Problem from_tsplib_file(const std::string &path) {
        return Problem(tsp_problem_from_tsplib_file, detail::text(path));
    }
    static Problem from_tsplib_text(const std::string &text) {
        return Problem(tsp_problem_from_tsplib_text, detail::text(text));
    }

    Problem &set_open(bool open = true) { return change(tsp_problem_set_open, open); }
    Problem &set_start(std::size_t stop) { return change(tsp_problem_set_start, stop); }
    Problem &set_end(std::size_t stop) { return change(tsp_problem_set_end, stop); }
    Problem &set_wind(double airspeed, double wind_speed, double from_degrees) {
        return change(tsp_problem_set_wind, airspeed, wind_speed, from_degrees);
    }
    Problem &set_exit(std::size_t stop, double x, double y, double z = 0) {
        return change(tsp_problem_set_exit, stop, x, y, z);
    }
    Problem &set_stop_cost(std::size_t stop, double cost) { return change(tsp_problem_set_stop_cost, stop, cost); }
    Problem &forbid_leg(std::size_t from, std::size_t to) { return change(tsp_problem_forbid_leg, from, to); }
    Problem &require_leg(std::size_t from, std::size_t to) { return change(tsp_problem_require_leg, from, to); }
    Problem &require_edge(std::size_t a, std::size_t b) { return change(tsp_problem_require_edge, a, b); }
    Problem &set_initial_order(const Order &order) {
        return change(tsp_problem_set_initial_order, detail::flat<std::uint32_t>(order), order.size());
    }
    Problem &set_range(double range) { return change(tsp_problem_set_range, range); }
    Problem &set_budget(double budget) { return change(tsp_problem_set_budget, budget); }
    Problem &set_prize(std::size_t stop, double prize) { return change(tsp_problem_set_prize, stop, prize); }
    Problem &require_stop(std::size_t stop) { return change(tsp_problem_require_stop, stop); }

    std::size_t count() const noexcept { return tsp_problem_count(get()); }
    bool is_open() const noexcept { return tsp_problem_is_open(get()); }
    std::optional<std::size_t> start() const noexcept { return fixed(tsp_problem_start); }
    std::optional<std::size_t> end() const noexcept { return fixed(tsp_problem_end); }
    double leg(std::size_t from, std::size_t to) const {
        return detail::output<double>(tsp_problem_leg, get(), from, to);
    }
    double length(const Order &order) const { return measure(tsp_problem_length, order); }
    double flight_length(const Order &order) const { return measure(tsp_problem_flight_length, order); }
    std::vector<Point> plane_points() const {
        std::vector<Point> points(count());
        detail::check(tsp_problem_plane_points(get(), reinterpret_cast<double *>(points.data()), points.size()));
        return points;
    }

  private:
    template <class Make, class... Arguments>
    explicit Problem(Make *make, Arguments... arguments) : Handle(make, arguments...) {}

    template <class Setter, class... Arguments> Problem &change(Setter setter, Arguments... arguments) {
        detail::check(setter(get(), arguments...));
        return *this;
    }
    std::optional<std::size_t> fixed(decltype(tsp_problem_start) *getter) const noexcept {
        std::size_t stop = 0;
        return getter(get(), &stop) ? std::optional<std::size_t>(stop) : std::nullopt;
    }
    double measure(decltype(tsp_problem_length) *function, const Order &order) const {
        return detail::output<double>(function, get(), detail::flat<std::uint32_t>(order), order.size());
    }
};

// A flag that ends solves early. They return their best route so far.
struct Cancel : detail::Handle<tsp_cancel, tsp_cancel_free> {
    Cancel() : Handle(tsp_cancel_new) {}
    void request() const noexcept { tsp_cancel_request(get()); }
    bool is_requested() const noexcept { return tsp_cancel_is_requested(get()); }
};

// The settings of a solve. What is left empty has the library's default.
struct Options {
    std::optional<tsp_method> method{};
    std::optional<tsp_device> device{};
    std::optional<std::size_t> gpu{};
    std::optional<std::size_t> gpu_memory{}; // In bytes.
    std::optional<bool> improve{};
    std::optional<std::size_t> width{};
    std::optional<tsp_beam_pick> beam_pick{};
    std::optional<bool> sample{};
    std::optional<std::string> model{};
    std::optional<double> effort{};
    std::optional<double> time_limit{}; // In seconds.
    std::optional<double> stop_at{};
    std::optional<bool> exact{};
    std::optional<tsp_bound> bound{};
    std::optional<std::size_t> threads{};
    std::optional<std::uint64_t> seed{};
    // Runs on the thread that called the solve. If it throws, `cancel` is raised and the solve throws the same.
    std::function<void(const tsp_progress &)> progress{};
    const Cancel *cancel = nullptr;
};

struct Flight {
    Order order;
    double length;
};

// A route through every stop, or the flights within a range, or the route on a budget.
struct Solution {
    Order order;
    double length;
    std::optional<double> lower_bound;
    bool is_optimal;
    tsp_method method;
    tsp_device device;
    tsp_ending ending;
    double seconds;
    std::vector<Flight> flights;
    std::optional<double> prize;
    Order left_out;
};

// What a batch gives for one problem.
using Result = std::variant<Solution, Error>;
// Gives the problem of that number, or null to end the batch. The problem is copied at once.
using Source = std::function<const Problem *(std::size_t)>;
// Receives the result of the problem of that number, and returns whether the batch is to go on.
using Receiver = std::function<bool(std::size_t, Result)>;

// The runtime, its providers, the GPUs or why there are none, and the models.
struct Inventory {
    std::string text;
    std::size_t gpu_count;
};

namespace detail {

// The C options of one call. It keeps what the caller's functions throw from unwinding through the library.
class Call : public Handle<tsp_options, tsp_options_free> {
  public:
    explicit Call(const Options &options) : Handle(tsp_options_new), options_(options) {
        set(tsp_options_set_method, options.method);
        set(tsp_options_set_device, options.device);
        set(tsp_options_set_gpu, options.gpu);
        set(tsp_options_set_gpu_memory, options.gpu_memory);
        set(tsp_options_set_improve, options.improve);
        set(tsp_options_set_width, options.width);
        set(tsp_options_set_beam_pick, options.beam_pick);
        set(tsp_options_set_sample, options.sample);
        set(tsp_options_set_effort, options.effort);
        set(tsp_options_set_time_limit, options.time_limit);
        set(tsp_options_set_stop_at, options.stop_at);
        set(tsp_options_set_exact, options.exact);
        set(tsp_options_set_bound, options.bound);
        set(tsp_options_set_threads, options.threads);
        set(tsp_options_set_seed, options.seed);
        if (options.model)
            check(tsp_options_set_model(get(), text(*options.model)));
        if (options.progress)
            check(tsp_options_set_progress(get(), report, this));
        check(tsp_options_set_cancel(get(), cancel().get()));
    }
    Call(Call &&) = delete;

    // Runs function(arguments..., options, &out), which is one of the two that solve.
    template <class Function, class... Arguments> Solution solve(Function function, Arguments... arguments) {
        tsp_solution *found = nullptr;
        tsp_status status = function(arguments..., get(), &found);
        std::unique_ptr<tsp_solution, decltype(tsp_solution_free) *> owner(found, tsp_solution_free);
        if (thrown_)
            std::rethrow_exception(thrown_);
        check(status);
        return read(found);
    }

    void solve_batch(const tsp_solver *solver, std::size_t count, const Source &source, const Receiver &receiver) {
        source_ = &source;
        receiver_ = &receiver;
        tsp_status status = tsp_solver_solve_batch(solver, count, give, receive, this, get());
        if (thrown_)
            std::rethrow_exception(thrown_);
        check(status);
    }

  private:
    template <class Setter, class T> void set(Setter setter, const std::optional<T> &value) {
        if (value)
            check(setter(get(), *value));
    }
    const Cancel &cancel() const noexcept { return options_.cancel ? *options_.cancel : own_cancel_; }

    // Runs one of the caller's functions, unless one has thrown.
    template <class Action> static void contain(void *user_data, Action action) noexcept {
        auto &call = *static_cast<Call *>(user_data);
        try {
            if (!call.thrown_)
                action(call);
        } catch (...) {
            call.thrown_ = std::current_exception();
            call.cancel().request();
        }
    }

    static void report(const tsp_progress *progress, void *user_data) noexcept {
        contain(user_data, [&](Call &call) { call.options_.progress(*progress); });
    }

    static const tsp_problem *give(std::size_t index, void *user_data) noexcept {
        const tsp_problem *given = nullptr;
        contain(user_data, [&](Call &call) {
            if (const Problem *problem = (*call.source_)(index)) {
                given = problem->get();
                require(given, "a problem of the batch has been moved from");
            }
        });
        return given;
    }

    static bool receive(std::size_t index, tsp_status status, tsp_solution *found, void *user_data) noexcept {
        bool goes_on = false;
        contain(user_data, [&](Call &call) {
            goes_on = (*call.receiver_)(index, found ? Result(read(found)) : Result(last_error(status)));
        });
        tsp_solution_free(found);
        return goes_on;
    }

    static Solution read(const tsp_solution *found) {
        std::vector<Flight> flights;
        for (std::size_t index = 0; index < tsp_solution_flight_count(found); index++) {
            std::size_t count = tsp_solution_flight_stop_count(found, index);
            flights.push_back({copied<std::uint32_t>(tsp_solution_flight_order(found, index), count),
                               tsp_solution_flight_length(found, index)});
        }
        return {copied<std::uint32_t>(tsp_solution_order(found), tsp_solution_count(found)),
                tsp_solution_length(found),
                known(tsp_solution_lower_bound(found)),
                tsp_solution_is_optimal(found),
                tsp_solution_method(found),
                tsp_solution_device(found),
                tsp_solution_ending(found),
                tsp_solution_seconds(found),
                std::move(flights),
                known(tsp_solution_prize(found)),
                copied<std::uint32_t>(tsp_solution_left_out(found), tsp_solution_left_out_count(found))};
    }

    const Options &options_;
    const Source *source_ = nullptr;
    const Receiver *receiver_ = nullptr;
    Cancel own_cancel_;
    std::exception_ptr thrown_;
};

} // namespace detail

// Finds a short route, with a solver that the whole process shares.
inline Solution solve(const Problem &problem, const Options &options = {}) {
    return detail::Call(options).solve(tsp_solve, problem.get());
}

// Loads each model once, and keeps it between solves.
struct Solver : detail::Handle<tsp_solver, tsp_solver_free> {
    Solver() : Handle(tsp_solver_new, nullptr) {}
    explicit Solver(const std::string &runtime_path) : Handle(tsp_solver_new, detail::text(runtime_path)) {}

    Solution solve(const Problem &problem, const Options &options = {}) const {
        return detail::Call(options).solve(tsp_solver_solve, get(), problem.get());
    }
    // Solves any number of problems in bounded memory. What `source` or `receiver` throws ends the batch, as for progress.
    void solve_batch(const Source &source, const Receiver &receiver, const Options &options = {},
                     std::size_t count = SIZE_MAX) const {
        detail::Call(options).solve_batch(get(), count, source, receiver);
    }
    // The result of each problem. After a cancellation there may be fewer.
    std::vector<Result> solve_all(const std::vector<Problem> &problems, const Options &options = {}) const {
        std::vector<Result> results;
        auto keep = [&](std::size_t, Result result) { return results.push_back(std::move(result)), true; };
        solve_batch([&](std::size_t index) { return &problems[index]; }, keep, options, problems.size());
        return results;
    }
    Inventory inventory(const Options &options = {}) const {
        detail::Call call(options);
        detail::Handle<tsp_inventory, tsp_inventory_free> found(tsp_solver_inventory, get(), call.get());
        return {tsp_inventory_text(found.get()), tsp_inventory_gpu_count(found.get())};
    }
    std::vector<tsp_heat_edge> heat_map(const Problem &problem, const Options &options = {}) const {
        detail::Call call(options);
        detail::Handle<tsp_heat_map, tsp_heat_map_free> map(tsp_solver_heat_map, get(), problem.get(), call.get());
        return detail::copied<tsp_heat_edge>(tsp_heat_map_edges(map.get()), tsp_heat_map_count(map.get()));
    }
};

// The scales at which clusters of points merge (dimension 0), and at which loops open and fill in (dimension 1).
struct Diagram : detail::Handle<tsp_diagram, tsp_diagram_free> {
    explicit Diagram(const std::vector<Point> &points, tsp_complex complex = TSP_COMPLEX_RIPS)
        : Handle(tsp_diagram_from_points, detail::flat<double>(points), points.size(), complex) {}
    explicit Diagram(const Problem &problem, tsp_complex complex = TSP_COMPLEX_RIPS, const Options &options = {})
        : Handle(tsp_diagram_from_problem, problem.get(), complex, detail::Call(options).get()) {}

    std::vector<Pair> pairs(std::size_t dimension) const {
        return detail::copied<Pair>(tsp_diagram_pairs(get(), dimension), tsp_diagram_count(get(), dimension));
    }
    // `count` landscapes of `samples` values, one after another.
    std::vector<double> landscapes(std::size_t dimension, std::size_t count, std::size_t samples, double from,
                                   double to) const {
        // Its pages stay untouched if the library refuses the size.
        std::unique_ptr<double[]> values(new double[count * samples]);
        detail::check(tsp_diagram_landscapes(get(), dimension, count, samples, from, to, values.get()));
        return detail::copied<double>(values.get(), count * samples);
    }
};

} // namespace tourloom

#endif // TOURLOOM_HPP
