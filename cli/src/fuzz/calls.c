// The fuzzer's way into tests/c/calls.h.

#include "../../../tests/c/calls.h"

void fuzz_calls(const uint8_t *bytes, size_t size) {
    static tsp_solver *solver;
    if (!solver) OK(tsp_solver_new(NULL, &solver));
    play(solver, bytes, size);
}
