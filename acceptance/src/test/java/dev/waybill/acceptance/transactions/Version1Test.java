package dev.waybill.acceptance.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.support.Clusters;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import org.junit.jupiter.api.Test;

class Version1Test extends TransactionCases {
    Version1Test() {
        super(Clusters.singleWithTransactionsV1());
    }

    @Test
    void partitionsAreAddedByARequestOfTheirOwn() {
        Fault added = closeLater(requests(Api.ADD_PARTITIONS_TO_TXN).count());
        commit(transactional(), "value");

        assertThat(added.hits()).isPositive();
    }
}
