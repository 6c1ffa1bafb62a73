// Runs Concorde's chained Lin-Kernighan on a planar TSPLIB file until a tour is as short as TARGET, or for CAP
// seconds. Without those it makes its default of one kick for each stop. It ends its output with {"length": L}.
// Concorde is licensed for research only.

#include "linkern.h"

int main(int argc, char **argv) {
    require(argc == 3 || argc == 5, "usage: linkern FILE SEED [TARGET CAP]");
    CCrandstate random;
    CCdatagroup costs;
    int count;

    CCutil_sprand(atoi(argv[2]), &random);
    CCutil_init_datagroup(&costs);
    require(!CCutil_gettsplib(argv[1], &count, &costs), "cannot read the file");
    require((costs.norm & CC_NORM_BITS) == CC_KD_NORM_TYPE, "the costs are not planar");
    int *tour = malloc(count * sizeof *tour);
    char *seen = calloc(count, 1);
    require(tour && seen, "out of memory");

    if (argc == 5)
        linkern(count, &costs, ENDLESS, atof(argv[4]), atof(argv[3]), &random, tour);
    else
        linkern(count, &costs, count, -1, -1, &random, tour);

    double length = 0;
    for (int i = 0; i < count; i++) {
        require(!seen[tour[i]]++, "the tour repeats a stop");
        length += CCutil_dat_edgelen(tour[i], tour[(i + 1) % count], &costs);
    }
    printf("\n{\"length\": %.0f}\n", length);
    return EXIT_SUCCESS;
}
