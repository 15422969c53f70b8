package dev.waybill.bench.driver;

import dev.waybill.bench.plan.Corpus;

/** What a client is to send, and where it reports each completion. */
record Job(String topic, int threads, Corpus corpus, Completions completions) {
    Corpus.Cursor cursor(int thread) {
        return corpus.cursor(thread, threads);
    }
}
