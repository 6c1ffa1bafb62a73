// As driver.c, through the C++ header.

#include <chrono>
#include <iomanip>
#include <iostream>
#include <tourloom.hpp>

using namespace tourloom;

template <class T> static std::vector<T> as(const std::vector<double> &numbers) {
    return detail::copied<T>(numbers.data(), numbers.size() / 2);
}

static double run(const std::string &feature, const std::vector<double> &numbers) {
    if (feature == "persistence")
        return static_cast<double>(Diagram(as<Point>(numbers)).pairs(1).size());
    auto problem = feature == "matrix"   ? Problem::from_matrix(numbers)
                   : feature == "places" ? Problem::from_places(as<Place>(numbers))
                                         : Problem::from_points(as<Point>(numbers));
    Options options;
    if (feature == "end") problem.set_end(1);
    if (feature == "wind") problem.set_wind(3, 1, 90);
    if (feature == "range") problem.set_range(3);
    if (feature == "budget") problem.set_budget(3);
    if (feature == "bound") options.bound = TSP_BOUND_ALWAYS;
    if (feature == "exact") options.exact = true;
    if (feature == "gcn") options.method = TSP_METHOD_GCN;
    if (feature == "am") options.method = TSP_METHOD_AM;
    return solve(problem, options).length;
}

int main(int, char **argv) {
    std::string feature = argv[1];
    std::size_t count = std::stoul(argv[2]);
    std::vector<double> numbers(count * (feature == "matrix" ? count : 2));
    std::cin.read(reinterpret_cast<char *>(numbers.data()), static_cast<std::streamsize>(numbers.size() * sizeof(double)));
    double quickest = INFINITY, result = NAN;
    for (int repeat = std::stoi(argv[3]); repeat > 0; repeat--) {
        auto began = std::chrono::steady_clock::now();
        result = run(feature, numbers);
        quickest = std::fmin(quickest, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    }
    std::cout << std::setprecision(17) << quickest << ' ' << result << '\n';
}
