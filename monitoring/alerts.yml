# Prometheus alert rules, for the names that Micrometer gives. See docs/monitoring.md.
groups:
  - name: waybill
    rules:
      # A producer with a spool loses nothing by waiting, so WaybillSpoolBehind stands in for these two.
      - alert: WaybillStalled
        expr: >-
          kafka_producer_stall_age > 30 and kafka_producer_buffered_records > 0 unless kafka_producer_spool_records
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} has records that make no progress. Its log says what they wait for"

      - alert: WaybillCannotReachCluster
        expr: >-
          kafka_producer_stall_age > 300 and kafka_producer_buffered_records == 0 unless kafka_producer_spool_records
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} is idle, and cannot reach the cluster"

      # The last term leaves out KafkaProducers, which have the buffer's series too.
      - alert: WaybillBufferNearlyFull
        expr: >-
          kafka_producer_buffer_available_bytes / kafka_producer_buffer_total_bytes < 0.1 and kafka_producer_stall_count
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} has less than a tenth of buffer.memory left"

      - alert: WaybillRecordsNotWritten
        expr: increase(kafka_producer_record_not_written_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} has failed records, which are lost unless sent again"

      - alert: WaybillRecordsUnknown
        expr: increase(kafka_producer_record_unknown_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} has failed records that may be in the log"

      - alert: WaybillSpoolBehind
        expr: kafka_producer_spool_oldest_age > 300
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} holds records that are safe on disk, and not in Kafka"

      # Half of the default waybill.spool.max.bytes. Change it with that setting.
      - alert: WaybillSpoolFillingUp
        expr: kafka_producer_spool_disk_bytes > 512 * 1024 * 1024
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} has used half of its spool"

      - alert: WaybillSpoolFull
        expr: kafka_producer_spool_full == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} has a full spool, so sends block and then fail"

      - alert: WaybillSpoolRecordsSetAside
        expr: kafka_producer_spool_set_aside_records > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} holds records that Kafka refused for good. See waybill spool export --rejected"

      # This happens after a restart, often before the first scrape, so a first value counts as a rise.
      - alert: WaybillSpoolPossibleDuplicates
        expr: >-
          kafka_producer_spool_possibly_duplicated_total > 0 unless
          kafka_producer_spool_possibly_duplicated_total == kafka_producer_spool_possibly_duplicated_total offset 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} has sent records again without proof that Kafka lacked them"

      - alert: WaybillSpoolDamaged
        expr: kafka_producer_spool_damaged_bytes > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.client_id }} on {{ $labels.instance }} has lost records to a damaged spool file. Its log names the file"
