; The base of each derived reference.
; RUN: verify-pass opt rewrite-statepoints-for-gc %s -o %t
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes="verify<safepoint-ir>" -disable-output %t
; RUN: verify-pass rewrite-statepoints-for-gc --engine lockstep,concrete --accept tested %s

declare void @collect()

; CHECK-LABEL: @merge_of_bases(
; CHECK-NOT: .base
; CHECK: "gc-live"(ptr addrspace(1) %chosen)
define ptr addrspace(1) @merge_of_bases(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
  %chosen = select i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b
  call void @collect()
  ret ptr addrspace(1) %chosen
}

; CHECK-LABEL: @one_base(
; CHECK-NOT: .base
; CHECK: %cursor.relocated = call {{.*}}, i32 0, i32 1)
define i8 @one_base(ptr addrspace(1) %a) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %cursor = phi ptr addrspace(1) [ %a, %entry ], [ %next, %loop ]
  call void @collect()
  %byte = load i8, ptr addrspace(1) %cursor
  %next = getelementptr i8, ptr addrspace(1) %cursor, i64 1
  %more = icmp ne i8 %byte, 0
  br i1 %more, label %loop, label %done
done:
  ret i8 %byte
}

; CHECK-LABEL: @conflict(
; CHECK: %either.base = phi ptr addrspace(1) [ %a, %entry ], [ %b, %other ]
; CHECK: %either.relocated = call {{.*}}, i32 1, i32 0)
define i8 @conflict(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
entry:
  %field = getelementptr i8, ptr addrspace(1) %a, i64 8
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %either = phi ptr addrspace(1) [ %field, %entry ], [ %b, %other ]
  call void @collect()
  %byte = load i8, ptr addrspace(1) %either
  ret i8 %byte
}

; An undef condition must choose the reference and its base alike.
; CHECK-LABEL: @base_select(
; CHECK: [[CHOICE:%.*]] = freeze i1 %c
; CHECK-NEXT: %either.base = select i1 [[CHOICE]], ptr addrspace(1) %a, ptr addrspace(1) %b
; CHECK-NEXT: %either = select i1 [[CHOICE]], ptr addrspace(1) %field, ptr addrspace(1) %b
define ptr addrspace(1) @base_select(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
  %field = getelementptr i8, ptr addrspace(1) %a, i64 8
  %either = select i1 %c, ptr addrspace(1) %field, ptr addrspace(1) %b
  call void @collect()
  ret ptr addrspace(1) %either
}

; The outer merge needs no twin: both its inputs have the inner twin as their base.
; CHECK-LABEL: @redundant_twin(
; CHECK: %inner.base = select
; CHECK-NOT: %outer.base
; CHECK: ret
define ptr addrspace(1) @redundant_twin(i1 noundef %c, i1 noundef %d, ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
  %field = getelementptr i8, ptr addrspace(1) %a, i64 8
  %inner = select i1 %c, ptr addrspace(1) %field, ptr addrspace(1) %b
  %further = getelementptr i8, ptr addrspace(1) %inner, i64 8
  %outer = select i1 %d, ptr addrspace(1) %inner, ptr addrspace(1) %further
  call void @collect()
  ret ptr addrspace(1) %outer
}

; CHECK-LABEL: @constants(
; CHECK-NOT: gc-live
; CHECK: ret
define ptr addrspace(1) @constants(i64 %offset) gc "statepoint-example" {
  %address = getelementptr i8, ptr addrspace(1) null, i64 %offset
  call void @collect()
  ret ptr addrspace(1) %address
}

; CHECK-LABEL: @lanes(
; CHECK: %both.base = insertelement <2 x ptr addrspace(1)> %v, ptr addrspace(1) %a, i32 1
; CHECK: gc.relocate.v2p1(
define <2 x ptr addrspace(1)> @lanes(<2 x ptr addrspace(1)> %v, ptr addrspace(1) %a) gc "statepoint-example" {
  %field = getelementptr i8, ptr addrspace(1) %a, i64 8
  %both = insertelement <2 x ptr addrspace(1)> %v, ptr addrspace(1) %field, i32 1
  call void @collect()
  ret <2 x ptr addrspace(1)> %both
}

; CHECK-LABEL: @fanned_out(
; CHECK: %fields.base = shufflevector <2 x ptr addrspace(1)> {{.*}} zeroinitializer
; CHECK: %one.base = extractelement <2 x ptr addrspace(1)> %fields.base, i32 1
define ptr addrspace(1) @fanned_out(ptr addrspace(1) %a) gc "statepoint-example" {
  %fields = getelementptr i8, ptr addrspace(1) %a, <2 x i64> <i64 8, i64 16>
  %one = extractelement <2 x ptr addrspace(1)> %fields, i32 1
  call void @collect()
  ret ptr addrspace(1) %one
}

; CHECK-LABEL: @cheap(
; CHECK: "gc-live"(ptr addrspace(1) %a)
; CHECK: %row.remat = getelementptr [4 x i8], ptr addrspace(1) %a.relocated, i64 %i
; CHECK-NEXT: %cell.remat = getelementptr i8, ptr addrspace(1) %row.remat, i64 2
; CHECK-NEXT: load i8, ptr addrspace(1) %cell.remat
define i8 @cheap(ptr addrspace(1) %a, i64 %i) gc "statepoint-example" {
  %row = getelementptr [4 x i8], ptr addrspace(1) %a, i64 %i
  %cell = getelementptr i8, ptr addrspace(1) %row, i64 2
  call void @collect()
  %byte = load i8, ptr addrspace(1) %cell
  ret i8 %byte
}

; CHECK-LABEL: @costly(
; CHECK: "gc-live"(ptr addrspace(1) %a, ptr addrspace(1) %third)
; CHECK-NOT: remat
define i8 @costly(ptr addrspace(1) %a, i64 %i) gc "statepoint-example" {
  %first = getelementptr i8, ptr addrspace(1) %a, i64 %i
  %second = getelementptr i16, ptr addrspace(1) %first, i64 %i
  %third = getelementptr i32, ptr addrspace(1) %second, i64 %i
  call void @collect()
  %byte = load i8, ptr addrspace(1) %third
  ret i8 %byte
}

; CHECK-LABEL: @derived_from_one_lane(
; CHECK: %lane.base = bitcast <1 x ptr addrspace(1)> %v to ptr addrspace(1)
; CHECK: %chosen.base = select i1 {{.*}}, ptr addrspace(1) %lane.base, ptr addrspace(1) %b
define ptr addrspace(1) @derived_from_one_lane(i1 %c, <1 x ptr addrspace(1)> %v, ptr addrspace(1) %b) gc "statepoint-example" {
  %inside = getelementptr i8, <1 x ptr addrspace(1)> %v, i64 8
  %lane = bitcast <1 x ptr addrspace(1)> %inside to ptr addrspace(1)
  %chosen = select i1 %c, ptr addrspace(1) %lane, ptr addrspace(1) %b
  call void @collect()
  ret ptr addrspace(1) %chosen
}
