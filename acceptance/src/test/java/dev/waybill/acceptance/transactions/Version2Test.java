package dev.waybill.acceptance.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.support.Clusters;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import org.junit.jupiter.api.Test;

class Version2Test extends TransactionCases {
    Version2Test() {
        super(Clusters.single());
    }

    @Test
    void partitionsJoinWithoutARequestOfTheirOwn() {
        Fault added = closeLater(requests(Api.ADD_PARTITIONS_TO_TXN).count());
        commit(transactional(), "value");

        assertThat(added.hits()).isZero();
    }
}
