; A pointer plus its distance to another has the other's address, but is not that pointer.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine concrete,bounded --budget 20 --timeout 600 --json | FileCheck %s --check-prefix=WRONG
; CHECK-COUNT-4: "verdict":{{ ?}}"unknown"
; WRONG-COUNT-4: "verdict":{{ ?}}"refuted"

@g = global i8 0
@h = global i8 0

define i8 @src_distance_between_globals() {
  %v = load i8, ptr @g
  ret i8 %v
}

define i8 @tgt_distance_between_globals() {
  %a = ptrtoint ptr @g to i64
  %b = ptrtoint ptr @h to i64
  %d = sub i64 %a, %b
  %p = getelementptr i8, ptr @h, i64 %d
  %v = load i8, ptr %p
  ret i8 %v
}

define ptr @src_distance_from_null() {
  ret ptr @g
}

define ptr @tgt_distance_from_null() {
  %a = ptrtoint ptr @g to i64
  %b = ptrtoint ptr null to i64
  %d = sub i64 %a, %b
  %p = getelementptr i8, ptr null, i64 %d
  ret ptr %p
}

define ptr @src_distance_from_either(i1 %c, ptr noundef %x, ptr noundef %y) {
  %s = select i1 %c, ptr %x, ptr %y
  %q = getelementptr i8, ptr %s, i64 4
  ret ptr %q
}

define ptr @tgt_distance_from_either(i1 %c, ptr noundef %x, ptr noundef %y) {
  %s = select i1 %c, ptr %x, ptr %y
  %q = getelementptr i8, ptr %s, i64 4
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %s to i64
  %d = sub i64 %a, %b
  %p = getelementptr i8, ptr %s, i64 %d
  ret ptr %p
}

define ptr @src_distance_from_a_merged_base(ptr noundef %x, i1 noundef %c) {
  %s = select i1 %c, ptr @g, ptr %x
  ret ptr %s
}

define ptr @tgt_distance_from_a_merged_base(ptr noundef %x, i1 noundef %c) {
  %s = select i1 %c, ptr @g, ptr %x
  %z = select i1 %c, ptr null, ptr %x
  %a = ptrtoint ptr %s to i64
  %b = ptrtoint ptr %z to i64
  %d = sub i64 %a, %b
  %p = getelementptr i8, ptr %z, i64 %d
  ret ptr %p
}
