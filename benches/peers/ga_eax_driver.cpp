// Gives GA-EAX, whose seed is fixed, the one in the variable SEED, and makes it print each line as it comes.
// The linker's --wrap puts this in place of its call to InitURandom().

#include <cstdio>
#include <cstdlib>

void InitURandom(int seed);

extern "C" void __wrap__Z11InitURandomv() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    InitURandom(std::atoi(std::getenv("SEED")));
}
