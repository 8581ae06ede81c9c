; Poison that a relaxed rule adds to the source must not excuse a wrong value.
; RUN: not verify-pass compare %s --allow all --budget 30 --timeout 600 --json >%t.jsonl
; RUN: jq -r '[.function, .verdict, .class // "none"] | join(" ")' %t.jsonl | FileCheck %s
; CHECK:      src_lane_beside_padding refuted none
; CHECK-NEXT: src_beside_poison refuted none
; CHECK-NEXT: src_poison_spreads refuted poison-widened

define i5 @src_lane_beside_padding(ptr %p) {
  store [2 x i5] [i5 5, i5 1], ptr %p
  %v = load i5, ptr %p
  ret i5 %v
}

define i5 @tgt_lane_beside_padding(ptr %p) {
  store [2 x i5] [i5 5, i5 1], ptr %p
  %v = load i5, ptr %p
  ret i5 0
}

define i8 @src_beside_poison() {
  %s = alloca [2 x i8]
  %t = getelementptr i8, ptr %s, i64 1
  store i8 5, ptr %s
  store i8 poison, ptr %t
  %v = load i8, ptr %s
  ret i8 %v
}

define i8 @tgt_beside_poison() {
  ret i8 0
}

define i8 @src_poison_spreads() {
  %s = alloca [2 x i8]
  %t = getelementptr i8, ptr %s, i64 1
  store i8 5, ptr %s
  store i8 poison, ptr %t
  %v = load i8, ptr %s
  ret i8 %v
}

define i8 @tgt_poison_spreads() {
  ret i8 poison
}
