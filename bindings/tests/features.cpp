// Every part of tourloom.hpp, on figures whose answers are known.

#include "check.h"

#include <algorithm>
#include <tourloom.hpp>

using namespace tourloom;

static const std::vector<Point> RECTANGLE = {{0, 0}, {4, 3}, {4, 0}, {0, 3}};

static Problem rectangle() { return Problem::from_points(RECTANGLE); }

// A twist scatters the points over the square round the circle.
static Problem circle(int count, double twist = 0) {
    std::vector<Point> points;
    for (int i = 0; i < count; i++)
        points.push_back({std::cos(i), std::sin(i + twist * i * i)});
    return Problem::from_points(points);
}

template <class Action> static Error refusal(Action action) {
    try {
        action();
    } catch (const Error &error) {
        return error;
    }
    return Error(TSP_OK, "");
}

#define THROWS(expression, code) CHECK(refusal([&] { expression; }).status == (code))

static void costs() {
    CHECK(solve(rectangle()).length == 14 && rectangle().length({0, 1, 2, 3}) == 16 && rectangle().count() == 4);
    CHECK(Problem::from_points_3d({{0, 0, 0}, {2, 3, 6}}).leg(0, 1) == 7);
    CHECK(near(Problem::from_places({{0, 0}, {0, 1}}).leg(0, 1), 6378137 * std::acos(-1) / 180));
    CHECK(near(Problem::from_places({{0, 0}, {0, 0}}, {10, 60}).leg(0, 1), 50));
    CHECK(solve(Problem::from_matrix({0, 9, 1, 1, 0, 9, 9, 1, 0})).order == (Order{0, 2, 1}));
    CHECK(Problem::from_tsplib_coordinates({0, 0, 0, 1, 2, 3}, TSP_TSPLIB_MAN_3D).leg(0, 1) == 6);
    auto text = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n";
    CHECK(Problem::from_tsplib_text(text).leg(0, 1) == 5);
    CHECK(near(rectangle().set_wind(3, 1, 270).leg(0, 2), 1));
    CHECK(rectangle().set_exit(0, 3, 0).leg(0, 2) == 1);
    CHECK(solve(rectangle().set_stop_cost(1, 6)).length == 20);
    CHECK(rectangle().plane_points()[1].y == 3);
}

static void shapes() {
    CHECK(solve(rectangle().set_open()).length == 10 && !rectangle().start() && !rectangle().is_open());
    Problem path = rectangle();
    path.set_start(0).set_end(1);
    CHECK(path.is_open() && path.start() == 0u && path.end() == 1u && solve(path).order == (Order{0, 3, 2, 1}));
    CHECK(solve(rectangle().forbid_leg(0, 2)).order == (Order{0, 3, 1, 2}));
    CHECK(solve(rectangle().require_leg(0, 1)).order[1] == 1 && solve(rectangle().require_edge(0, 1)).length == 16);
    Options unimproved;
    unimproved.improve = false;
    Problem problem = circle(100, 1);
    Solution best = solve(problem.set_start(0).set_end(22));
    CHECK(solve(problem, unimproved).length > best.length);
    CHECK(near(solve(problem.set_initial_order(best.order), unimproved).length, best.length));
}

static void limits() {
    Problem problem = rectangle();
    Solution trips = solve(problem.set_range(12));
    CHECK(trips.length == 18 && trips.flights.size() == 2 && !trips.prize);
    for (const Flight &flight : trips.flights)
        CHECK(problem.flight_length(flight.order) == flight.length);
    Error error = refusal([&] { solve(problem.set_range(9)); });
    CHECK(error.status == TSP_ERROR_INFEASIBLE && error.needed == 10.0 && error.stops == std::vector<size_t>{1});
    Solution best = solve(rectangle().set_budget(8).set_prize(3, 5));
    CHECK(best.prize == 6.0 && best.left_out == (Order{1, 2}));
    CHECK(solve(rectangle().set_budget(8).set_prize(3, 5).require_stop(2)).order == (Order{0, 2}));
}

static void control() {
    Options exact;
    exact.exact = true;
    Solution proved = Solver().solve(circle(30), exact);
    CHECK(proved.is_optimal && near(*proved.lower_bound, proved.length) && proved.method == TSP_METHOD_CLASSIC);

    Problem large = circle(300);
    Cancel cancel;
    Options options;
    options.time_limit = 1000;
    options.progress = [](const tsp_progress &progress) { throw progress; };
    try {
        solve(large, options);
        CHECK(false);
    } catch (const tsp_progress &progress) {
        CHECK(progress.fraction < 1);
    }
    options.cancel = &cancel;
    options.progress = [&](const tsp_progress &) { cancel.request(); };
    CHECK(solve(large, options).ending == TSP_ENDING_CANCELLED && cancel.is_requested());
}

static void diagrams() {
    std::vector<Pair> loops = Diagram(RECTANGLE).pairs(1);
    CHECK(loops.size() == 1 && loops[0].birth == 4 && loops[0].death == 5);
    CHECK(near(Diagram(rectangle(), TSP_COMPLEX_CECH).pairs(1).at(0).death, 2.5));
    CHECK(Diagram(RECTANGLE).landscapes(1, 2, 3, 4, 5) == (std::vector<double>{0, 0.5, 0, 0, 0, 0}));
    CHECK(Diagram(std::vector<Point>{}).pairs(0).empty());
}

static void refusals() {
    THROWS(Problem::from_points({{0, NAN}}), TSP_ERROR_INVALID_INPUT);
    THROWS(Problem::from_matrix({0, 1, 2}), TSP_ERROR_INVALID_INPUT);
    THROWS(Problem::from_places({{0, 0}, {0, 1}}, {5}), TSP_ERROR_INVALID_INPUT);
    THROWS(Problem::from_tsplib_coordinates({0, 0, 1}, TSP_TSPLIB_ATT), TSP_ERROR_INVALID_INPUT);
    THROWS(Problem::from_tsplib_file("missing.tsp"), TSP_ERROR_IO);
    THROWS(Problem::from_tsplib_file(std::string("a\0b", 3)), TSP_ERROR_INVALID_INPUT);
    THROWS(rectangle().length({}), TSP_ERROR_INVALID_INPUT);
    Options hurried;
    hurried.time_limit = 0;
    THROWS(Diagram(rectangle(), TSP_COMPLEX_RIPS, hurried), TSP_ERROR_INTERRUPTED);
    THROWS(Diagram(RECTANGLE).landscapes(1, size_t(1) << 32, size_t(1) << 32, 0, 1), TSP_ERROR_TOO_LARGE);
    Problem from = rectangle(), to = std::move(from);
    THROWS(solve(from), TSP_ERROR_INVALID_INPUT);
    CHECK(to.count() == 4 && strstr(refusal([&] { to.set_start(4); }).what(), "stop 4"));
}

static void models() {
    Options options;
    for (tsp_method method : {TSP_METHOD_AM, TSP_METHOD_GCN}) {
        options.method = method;
        CHECK(solve(circle(30), options).method == method);
    }
    auto edges = Solver().heat_map(circle(30));
    CHECK(std::count_if(edges.begin(), edges.end(), [](auto edge) { return edge.probability > 0.5; }) >= 25);
    CHECK(Solver().inventory().text.find("CPUExecutionProvider") != std::string::npos);
    options.model = "missing.onnx";
    THROWS(solve(circle(30), options), TSP_ERROR_IO);
}

static void batches() {
    std::vector<Problem> problems;
    problems.push_back(rectangle());
    problems.push_back(std::move(rectangle().forbid_leg(0, 1).forbid_leg(0, 2).forbid_leg(0, 3)));
    problems.push_back(circle(40, 0.1));
    Options options;
    options.threads = 2;
    Solver solver;
    std::vector<Result> results = solver.solve_all(problems, options);
    CHECK(results.size() == 3 && std::get<Solution>(results[0]).length == 14);
    CHECK(std::get<Error>(results[1]).status == TSP_ERROR_INFEASIBLE);
    CHECK(std::get<Error>(results[1]).stops == std::vector<size_t>{0});
    CHECK(std::get<Solution>(results[2]).order == solve(problems[2]).order);

    Source endless = [&](size_t) { return &problems[0]; };
    Receiver throwing = [](size_t index, Result) { return index < 5 ? true : throw Error(TSP_ERROR_IO, "disk full"); };
    THROWS(solver.solve_batch(endless, throwing), TSP_ERROR_IO);
    options.gpu = 1;
    THROWS(solver.solve_all(problems, options), TSP_ERROR_INVALID_INPUT);
}

int main() {
    for (auto test : {costs, shapes, limits, control, diagrams, refusals, models, batches})
        test();
    puts(version());
}
