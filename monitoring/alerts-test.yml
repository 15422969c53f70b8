# promtool test rules monitoring/alerts-test.yml
rule_files: [alerts.yml]
tests:
  - name: a healthy producer with a spool, and a KafkaProducer with a full buffer
    interval: 1m
    input_series:
      - {series: 'kafka_producer_stall_age{client_id="shop"}', values: 0x10}
      - {series: 'kafka_producer_stall_count{client_id="shop"}', values: 0x10}
      - {series: 'kafka_producer_buffered_records{client_id="shop"}', values: 5x10}
      - {series: 'kafka_producer_record_not_written_total{client_id="shop"}', values: 3x10}
      - {series: 'kafka_producer_record_unknown_total{client_id="shop"}', values: 0x10}
      - {series: 'kafka_producer_buffer_available_bytes{client_id="shop"}', values: 90x10}
      - {series: 'kafka_producer_buffer_total_bytes{client_id="shop"}', values: 100x10}
      - {series: 'kafka_producer_spool_records{client_id="shop"}', values: 5x10}
      - {series: 'kafka_producer_spool_oldest_age{client_id="shop"}', values: 1x10}
      - {series: 'kafka_producer_spool_disk_bytes{client_id="shop"}', values: 4096x10}
      - {series: 'kafka_producer_spool_full{client_id="shop"}', values: 0x10}
      - {series: 'kafka_producer_spool_set_aside_records{client_id="shop"}', values: 0x10}
      - {series: 'kafka_producer_spool_possibly_duplicated_total{client_id="shop"}', values: 0x10}
      - {series: 'kafka_producer_spool_damaged_bytes{client_id="shop"}', values: 0x10}
      - {series: 'kafka_producer_buffer_available_bytes{client_id="stock"}', values: 0x10}
      - {series: 'kafka_producer_buffer_total_bytes{client_id="stock"}', values: 100x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: []

  - name: an outage without a spool
    interval: 1m
    input_series:
      - {series: 'kafka_producer_stall_age{client_id="shop"}', values: 0+60x10}
      - {series: 'kafka_producer_stall_count{client_id="shop"}', values: 1x10}
      - {series: 'kafka_producer_buffered_records{client_id="shop"}', values: 5x10}
      - {series: 'kafka_producer_buffer_available_bytes{client_id="shop"}', values: 1x10}
      - {series: 'kafka_producer_buffer_total_bytes{client_id="shop"}', values: 100x10}
      - {series: 'kafka_producer_record_not_written_total{client_id="shop"}', values: 0+1x10}
      - {series: 'kafka_producer_record_unknown_total{client_id="shop"}', values: 0+1x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WaybillStalled"}', value: 1}
          - {labels: '{alertname="WaybillBufferNearlyFull"}', value: 1}
          - {labels: '{alertname="WaybillRecordsNotWritten"}', value: 1}
          - {labels: '{alertname="WaybillRecordsUnknown"}', value: 1}

  - name: an outage while idle
    interval: 1m
    input_series:
      - {series: 'kafka_producer_stall_age{client_id="shop"}', values: 0+60x10}
      - {series: 'kafka_producer_buffered_records{client_id="shop"}', values: 0x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WaybillCannotReachCluster"}', value: 1}

  - name: an outage that the spool absorbs
    interval: 1m
    input_series:
      - {series: 'kafka_producer_stall_age{client_id="shop"}', values: 0+60x10}
      - {series: 'kafka_producer_buffered_records{client_id="shop"}', values: 1x10}
      - {series: 'kafka_producer_spool_records{client_id="shop"}', values: 0+100x10}
      - {series: 'kafka_producer_spool_oldest_age{client_id="shop"}', values: 0+60x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WaybillSpoolBehind"}', value: 1}

  - name: a spool in trouble
    interval: 1m
    input_series:
      - {series: 'kafka_producer_spool_disk_bytes{client_id="shop"}', values: 1000000000x10}
      - {series: 'kafka_producer_spool_full{client_id="shop"}', values: 1x10}
      - {series: 'kafka_producer_spool_set_aside_records{client_id="shop"}', values: 1x10}
      - {series: 'kafka_producer_spool_possibly_duplicated_total{client_id="shop"}', values: 7x10}
      - {series: 'kafka_producer_spool_damaged_bytes{client_id="shop"}', values: 512x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WaybillSpoolFillingUp"}', value: 1}
          - {labels: '{alertname="WaybillSpoolFull"}', value: 1}
          - {labels: '{alertname="WaybillSpoolRecordsSetAside"}', value: 1}
          - {labels: '{alertname="WaybillSpoolPossibleDuplicates"}', value: 1}
          - {labels: '{alertname="WaybillSpoolDamaged"}', value: 1}
