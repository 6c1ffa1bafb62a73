// Seeds, limits, progress, and cancelling from another thread.

#include "check.h"

#include <pthread.h>
#include <semaphore.h>

enum { STOPS = 150 };
// No solve does this much work, so only something else can end it.
static const double endless = 1e12;

static tsp_options *classic_options(double effort) {
    tsp_options *options = default_options();
    OK(tsp_options_set_method(options, TSP_METHOD_CLASSIC));
    OK(tsp_options_set_effort(options, effort));
    return options;
}

// Frees the options.
static tsp_ending ending_of(const tsp_problem *problem, tsp_options *options) {
    tsp_solution *solution = solved(problem, options);
    tsp_ending ending = tsp_solution_ending(solution);
    tsp_solution_free(solution);
    tsp_options_free(options);
    return ending;
}

static void the_same_seed_gives_the_same_order(const tsp_problem *problem) {
    tsp_options *options = classic_options(0.1);
    OK(tsp_options_set_seed(options, 7));
    for (size_t threads = 1; threads <= 2; threads++) {
        OK(tsp_options_set_threads(options, threads));
        tsp_solution *first = solved(problem, options), *second = solved(problem, options);
        CHECK(memcmp(tsp_solution_order(first), tsp_solution_order(second), STOPS * sizeof(uint32_t)) == 0);
        CHECK(tsp_solution_method(first) == TSP_METHOD_CLASSIC);
        tsp_solution_free(first);
        tsp_solution_free(second);
    }
    tsp_options_free(options);
}

static void limits_end_a_solve(const tsp_problem *problem) {
    tsp_options *options = classic_options(0.1);
    OK(tsp_options_set_time_limit(options, 1e19));
    double improved = solved_length(problem, options);
    OK(tsp_options_set_improve(options, false));
    CHECK(solved_length(problem, options) > improved);
    CHECK(ending_of(problem, options) == TSP_ENDING_FINISHED);

    options = classic_options(endless);
    OK(tsp_options_set_time_limit(options, 0.01));
    CHECK(ending_of(problem, options) == TSP_ENDING_TIME_LIMIT);

    options = classic_options(endless);
    OK(tsp_options_set_stop_at(options, 1.05 * improved));
    CHECK(ending_of(problem, options) == TSP_ENDING_TARGET_REACHED);
}

typedef struct {
    pthread_t caller;
    tsp_progress last;
    sem_t heard;
    tsp_cancel *cancel;
} listener;

static void listen_to(const tsp_progress *progress, void *user_data) {
    listener *self = user_data;
    CHECK(pthread_equal(pthread_self(), self->caller));
    CHECK(progress->length <= self->last.length || near(progress->length, self->last.length));
    CHECK(progress->seconds >= self->last.seconds && progress->fraction >= 0 && progress->fraction <= 1);
    self->last = *progress;
    sem_post(&self->heard);
}

static void *cancel_once_under_way(void *user_data) {
    listener *self = user_data;
    sem_wait(&self->heard);
    tsp_cancel_request(self->cancel);
    return NULL;
}

static void progress_is_heard_and_another_thread_cancels(const tsp_problem *problem) {
    listener self = {.caller = pthread_self(), .last = {.length = INFINITY}};
    pthread_t canceller;
    tsp_options *options = classic_options(endless);
    CHECK(sem_init(&self.heard, 0, 0) == 0);
    OK(tsp_cancel_new(&self.cancel));
    CHECK(!tsp_cancel_is_requested(self.cancel));
    OK(tsp_options_set_cancel(options, self.cancel));
    OK(tsp_options_set_progress(options, listen_to, &self));
    OK(tsp_options_set_threads(options, 2));
    CHECK(pthread_create(&canceller, NULL, cancel_once_under_way, &self) == 0);

    tsp_solution *solution = solved(problem, options);
    CHECK(pthread_join(canceller, NULL) == 0 && tsp_cancel_is_requested(self.cancel));
    CHECK(tsp_solution_ending(solution) == TSP_ENDING_CANCELLED);
    CHECK(near(self.last.length, tsp_solution_length(solution)));
    tsp_solution_free(solution);

    // The options keep the raised flag after its handle has gone.
    tsp_cancel_free(self.cancel);
    OK(tsp_options_set_progress(options, NULL, NULL));
    CHECK(ending_of(problem, options) == TSP_ENDING_CANCELLED);
}

int main(void) {
    tsp_problem *problem = scatter(STOPS);
    the_same_seed_gives_the_same_order(problem);
    limits_end_a_solve(problem);
    progress_is_heard_and_another_thread_cancels(problem);
    tsp_problem_free(problem);
}
