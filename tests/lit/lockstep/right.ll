; Right pairs, each of which needs another part of the prover.
; RUN: verify-pass compare %s --engine lockstep --json | FileCheck %s --implicit-check-not='"unchanged"'
; CHECK-COUNT-17: "proved"

target datalayout = "e-n8:16:32:64"

@g = global i32 0
@table = constant [4 x i8] c"\01\02\03\04"
declare void @use(i32)
declare void @step()
declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @peek(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare i32 @personality(...)

define i32 @src_undef_meets_defined(i1 noundef %c, i32 noundef %x) {
entry:
  %slot = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 %x, ptr %slot
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_undef_meets_defined(i1 noundef %c, i32 noundef %x) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  ret i32 %x
}

define i32 @src_pointer_to_pointer_to_slot(i32 %x) {
  %a = alloca i32
  %p = alloca ptr
  %pp = alloca ptr
  store ptr %a, ptr %p
  store ptr %p, ptr %pp
  %q = load ptr, ptr %pp
  %r = load ptr, ptr %q
  store i32 %x, ptr %r
  call void @step()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_pointer_to_pointer_to_slot(i32 %x) {
  call void @step()
  ret i32 %x
}

define i32 @src_across_an_exception(i32 %x) personality ptr @personality {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  invoke void @step() to label %next unwind label %pad
next:
  store i32 1, ptr %slot
  invoke void @step() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  %v = load i32, ptr %slot
  call void @use(i32 %v)
  resume { ptr, i32 } %e
done:
  ret i32 0
}
define i32 @tgt_across_an_exception(i32 %x) personality ptr @personality {
entry:
  invoke void @step() to label %next unwind label %pad
next:
  invoke void @step() to label %done unwind label %pad
pad:
  %v = phi i32 [ %x, %entry ], [ 1, %next ]
  %e = landingpad { ptr, i32 } cleanup
  call void @use(i32 %v)
  resume { ptr, i32 } %e
done:
  ret i32 0
}

define i32 @src_widened_in_a_loop(i32 noundef %x, i8 noundef %b) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %high = getelementptr inbounds i8, ptr %slot, i64 3
  br label %loop
loop:
  store i8 %b, ptr %high
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_widened_in_a_loop(i32 noundef %x, i8 noundef %b) {
entry:
  br label %loop
loop:
  %word = phi i32 [ %x, %entry ], [ %new, %loop ]
  %wide = zext i8 %b to i32
  %up = shl i32 %wide, 24
  %rest = and i32 %word, 16777215
  %new = or i32 %rest, %up
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret i32 %new
}

define <2 x float> @src_held_as_a_vector(float %a, float %b) {
  %slot = alloca [2 x float], align 8
  store float %a, ptr %slot
  %second = getelementptr inbounds i8, ptr %slot, i64 4
  store float %b, ptr %second
  %v = load <2 x float>, ptr %slot
  ret <2 x float> %v
}
define <2 x float> @tgt_held_as_a_vector(float %a, float %b) {
  %low = insertelement <2 x float> poison, float %a, i32 0
  %v = insertelement <2 x float> %low, float %b, i32 1
  ret <2 x float> %v
}

define void @src_copy_split(ptr %out, i32 %a, ptr %b) {
  %slot = alloca <{ i32, ptr }>
  store i32 %a, ptr %slot, align 1
  %second = getelementptr inbounds i8, ptr %slot, i64 4
  store ptr %b, ptr %second, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr %slot, i64 12, i1 false)
  ret void
}
define void @tgt_copy_split(ptr %out, i32 %a, ptr %b) {
  %second = getelementptr inbounds i8, ptr %out, i64 4
  store ptr %b, ptr %second, align 4
  store i32 %a, ptr %out, align 4
  ret void
}

define i16 @src_copy_of_a_constant() {
  %slot = alloca [4 x i8], align 2
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @table, i64 4, i1 false)
  %at = getelementptr inbounds i8, ptr %slot, i64 2
  %v = load i16, ptr %at
  ret i16 %v
}
define i16 @tgt_copy_of_a_constant() {
  ret i16 1027
}

define i8 @src_huge_slot(i8 %x) {
  %slot = alloca [4000000000 x i8]
  %far = getelementptr inbounds i8, ptr %slot, i64 3999999999
  store i8 %x, ptr %far
  %v = load i8, ptr %far
  ret i8 %v
}
define i8 @tgt_huge_slot(i8 %x) {
  ret i8 %x
}

define i32 @src_select_speculated(i1 %c, ptr align 4 dereferenceable(4) %p) {
  %slot = alloca i32
  store i32 9, ptr %slot
  %from = select i1 %c, ptr %slot, ptr %p
  %v = load i32, ptr %from
  ret i32 %v
}
define i32 @tgt_select_speculated(i1 %c, ptr align 4 dereferenceable(4) %p) {
  %other = load i32, ptr %p
  %v = select i1 %c, i32 9, i32 %other
  ret i32 %v
}

define i32 @src_select_to_branch(i1 %c, ptr %p) {
  %slot = alloca i32
  store i32 9, ptr %slot
  %to = select i1 %c, ptr %slot, ptr %p
  store i32 4, ptr %to
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_select_to_branch(i1 %c, ptr %p) {
entry:
  br i1 %c, label %.cont, label %.else
.else:
  store i32 4, ptr %p
  br label %.cont
.cont:
  %v = phi i32 [ 4, %entry ], [ 9, %.else ]
  ret i32 %v
}

define i32 @src_phi_speculated(i1 %c, ptr %p) {
entry:
  %slot = alloca i32
  store i32 9, ptr %slot
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %from = phi ptr [ %slot, %entry ], [ %p, %then ]
  %v = load i32, ptr %from
  ret i32 %v
}
define i32 @tgt_phi_speculated(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %other = load i32, ptr %p
  br label %join
join:
  %v = phi i32 [ 9, %entry ], [ %other, %then ]
  ret i32 %v
}

define void @src_rotated_without_a_test() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, 10
  br i1 %go, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head, !llvm.loop !0
done:
  ret void
}
define void @tgt_rotated_without_a_test() {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %go = icmp slt i32 %next, 10
  br i1 %go, label %body, label %done, !llvm.loop !0
done:
  ret void
}

define void @src_promoted(ptr noalias %table) {
entry:
  br label %loop
loop:
  %sum = load i32, ptr @g
  %at = getelementptr i32, ptr %table, i32 %sum
  %term = load i32, ptr %at
  %next = add i32 %sum, %term
  store i32 %next, ptr @g
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}
define void @tgt_promoted(ptr noalias %table) {
entry:
  %first = load i32, ptr @g
  br label %loop
loop:
  %sum = phi i32 [ %first, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %table, i32 %sum
  %term = load i32, ptr %at
  %next = add i32 %sum, %term
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  store i32 %next, ptr @g
  ret void
}

define void @src_hoisted_by_type(ptr %count, ptr %out) {
entry:
  br label %loop
loop:
  %n = load i32, ptr %count, !tbaa !2
  %f = sitofp i32 %n to float
  store float %f, ptr %out, !tbaa !3
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}
define void @tgt_hoisted_by_type(ptr %count, ptr %out) {
entry:
  %n = load i32, ptr %count, !tbaa !2
  %f = sitofp i32 %n to float
  br label %loop
loop:
  store float %f, ptr %out, !tbaa !3
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @src_call_and_freeze_hoisted(ptr noalias %p) {
entry:
  br label %loop
loop:
  %v = call i32 @peek(ptr %p)
  %fixed = freeze i32 %v
  store volatile i32 %fixed, ptr @g
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}
define void @tgt_call_and_freeze_hoisted(ptr noalias %p) {
entry:
  %v = call i32 @peek(ptr %p)
  %fixed = freeze i32 %v
  br label %loop
loop:
  store volatile i32 %fixed, ptr @g
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

define i32 @src_anything_refines_undefined_behaviour() {
  %slot = alloca i32
  %v = load i32, ptr %slot, !noundef !{}
  call void @use(i32 %v)
  ret i32 %v
}
define i32 @tgt_anything_refines_undefined_behaviour() {
  unreachable
}

define i8 @src_relocated(ptr addrspace(1) %p, i64 %i) gc "statepoint-example" {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 %i
  call void @step()
  %v = load i8, ptr addrspace(1) %at
  ret i8 %v
}
define i8 @tgt_relocated(ptr addrspace(1) %p, i64 %i) gc "statepoint-example" {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 %i
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @step, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %at, ptr addrspace(1) %p) ]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 1, i32 0)
  %v = load i8, ptr addrspace(1) %moved
  ret i8 %v
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!4, !4, i64 0}
!3 = !{!5, !5, i64 0}
!4 = !{!"int", !6, i64 0}
!5 = !{!"float", !6, i64 0}
!6 = !{!"char", !7, i64 0}
!7 = !{!"root"}
