// Concorde's chained Lin-Kernighan, called through its header. Concorde is licensed for research only.

#include <limits.h>

#include "driver.h"

// Candidates are the nearest three in each quadrant. Of the four kicks, the random walk gets to 1% soonest.
enum { PER_QUADRANT = 3, KICK = CC_LK_WALK_KICK };
enum { WANT_LIST = 1, ENDLESS = INT_MAX / 2 };

// Fills `tour`, after at most so many `kicks` or `seconds`, or once it is as short as `target`. A negative limit is none.
static void linkern(int count, CCdatagroup *costs, int kicks, double seconds, double target, CCrandstate *random,
                    int *tour) {
    CCkdtree tree;
    int edge_count, *edges, *start = malloc(count * sizeof *start);
    double length;
    require(start != NULL, "out of memory");
    require(!CCkdtree_build(&tree, count, costs, NULL, random), "no k-d tree");
    require(!CCkdtree_quadrant_k_nearest(&tree, count, PER_QUADRANT, costs, NULL, WANT_LIST, &edge_count, &edges,
                                         SILENT, random),
            "no candidates");
    require(!CCkdtree_qboruvka_tour(&tree, count, costs, start, &length, random), "no starting tour");
    require(!CClinkern_tour(count, costs, edge_count, edges, ENDLESS, kicks, start, tour, &length, SILENT, seconds,
                            target, NULL, KICK, random),
            "the search failed");
    CCkdtree_free(&tree);
    free(edges);
    free(start);
}
