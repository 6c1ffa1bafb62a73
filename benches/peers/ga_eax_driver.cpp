// Gives GA-EAX, whose seed is fixed, the one in the variable SEED, and says when it starts.
// The linker's --wrap puts this in place of its call to InitURandom().

#include <cstdio>
#include <cstdlib>

void InitURandom(int seed);

extern "C" void __wrap__Z11InitURandomv() {
    std::puts("start");
    InitURandom(std::atoi(std::getenv("SEED")));
}
