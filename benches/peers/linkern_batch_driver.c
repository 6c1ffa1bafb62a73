// Runs Concorde's chained Lin-Kernighan on each line of a file of points in the unit square, with KICKS for each stop,
// and prints {"order": [...]} for each, from 1. Concorde is licensed for research only.

#include "linkern.h"

enum { MOST_STOPS = 1000, SCALE = 1000000 };

int main(int argc, char **argv) {
    require(argc == 3, "usage: linkern_batch FILE KICKS");
    static double x[MOST_STOPS], y[MOST_STOPS];
    static int tour[MOST_STOPS];
    CCrandstate random;
    CCdatagroup costs;
    CCutil_sprand(1, &random);
    CCutil_init_datagroup(&costs);
    require(!CCutil_dat_setnorm(&costs, CC_EUCLIDEAN), "no norm");
    costs.x = x;
    costs.y = y;

    FILE *file = fopen(argv[1], "r");
    require(file != NULL, "cannot read the file");
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        int count = 0;
        for (char *at = line; *at != '\n'; count++) {
            require(count < MOST_STOPS, "a line is too long, or has more than numbers");
            x[count] = SCALE * strtod(at, &at);
            y[count] = SCALE * strtod(at, &at);
        }
        linkern(count, &costs, (int)(atof(argv[2]) * count), -1, -1, &random, tour);
        for (int i = 0; i < count; i++)
            printf(i == 0 ? "{\"order\": [%d" : ",%d", tour[i] + 1);
        puts("], \"optimal\": false}");
    }
    return EXIT_SUCCESS;
}
