; Wrong pairs about what a store or a callee may reach. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-14: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

@g = global i32 0, align 4
declare void @argw(ptr) memory(argmem: write) nounwind willreturn
declare i32 @argr(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare void @nocap(ptr captures(none))

; The type keeps the store apart from the load only in the runs that reach %m.
define float @src_typed_store_in_another_arm(ptr %p, ptr %q, i1 noundef %c) {
e:
  br label %l
l:
  store i32 1, ptr %p
  %v = load float, ptr %q, !tbaa !5
  %d = fcmp ord float %v, 0.0
  br i1 %d, label %b, label %m
m:
  store i32 1, ptr %p, !tbaa !4
  br i1 %c, label %l, label %a
a:
  ret float 0.0
b:
  ret float %v
}

define float @tgt_typed_store_in_another_arm(ptr %p, ptr %q, i1 noundef %c) {
e:
  br label %l
l:
  %v = load float, ptr %q, !tbaa !5
  %d = fcmp ord float %v, 0.0
  br i1 %d, label %b, label %m
m:
  br i1 %c, label %l, label %a
a:
  store i32 1, ptr %p, !tbaa !4
  ret float 0.0
b:
  store i32 1, ptr %p
  ret float %v
}

define i32 @src_typed_store_after_the_loop(ptr %p, ptr %q, i1 noundef %c) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  store i32 1, ptr %p
  %v = load i32, ptr %q, !tbaa !5
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, 3
  br i1 %d, label %l, label %m
m:
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p, !tbaa !4
  ret i32 0
b:
  ret i32 %v
}

define i32 @tgt_typed_store_after_the_loop(ptr %p, ptr %q, i1 noundef %c) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = load i32, ptr %q, !tbaa !5
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, 3
  br i1 %d, label %l, label %m
m:
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p, !tbaa !4
  store i32 1, ptr %p, !tbaa !4
  ret i32 0
b:
  store i32 1, ptr %p
  ret i32 %v
}

; Each declaration begins a new scope.
define i32 @src_load_leaves_its_scope(ptr %p, i1 %c) {
e:
  call void @llvm.experimental.noalias.scope.decl(metadata !8)
  store i32 1, ptr %p, !noalias !8
  br i1 %c, label %a, label %a
a:
  call void @llvm.experimental.noalias.scope.decl(metadata !8)
  %v = load i32, ptr %p, !alias.scope !8
  ret i32 %v
}

define i32 @tgt_load_leaves_its_scope(ptr %p, i1 %c) {
e:
  call void @llvm.experimental.noalias.scope.decl(metadata !8)
  store i32 1, ptr %p, !noalias !8
  %v = load i32, ptr %p, !alias.scope !8
  br i1 %c, label %a, label %a
a:
  call void @llvm.experimental.noalias.scope.decl(metadata !8)
  ret i32 %v
}

define i32 @src_slot_called_constant() {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt_slot_called_constant() {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %a
  %v = load i32, ptr %a , !tbaa !{!2, !2, i64 0, i64 1}
  ret i32 %v
}

define float @src_slot_gains_types() {
  %a = alloca i32
  store i32 1, ptr %a
  %v = load float, ptr %a
  ret float %v
}

define float @tgt_slot_gains_types() {
  %a = alloca i32
  store i32 1, ptr %a , !tbaa !4
  %v = load float, ptr %a , !tbaa !5
  ret float %v
}

define i32 @src_slot_called_invariant() {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt_slot_called_invariant() {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %a
  %v = load i32, ptr %a , !invariant.load !0
  ret i32 %v
}

; The statepoint passes @g in another place than the call does.
define i32 @src_load_sunk_past_statepoint() gc "statepoint-example" {
  %v = load i32, ptr @g
  call void @argw(ptr @g)
  ret i32 %v
}

define i32 @tgt_load_sunk_past_statepoint() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void (ptr)) @argw, i32 1, i32 0, ptr @g, i32 0, i32 0)
  %v = load i32, ptr @g
  ret i32 %v
}

; Only the target derives another pointer from %p.
define i32 @src_store_through_frozen_pointer(ptr noalias noundef %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret i32 1
}

define i32 @tgt_store_through_frozen_pointer(ptr noalias noundef %p) {
  %q = freeze ptr %p
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @src_store_through_frozen_slot() {
  %p = alloca i32
  call void @nocap(ptr %p)
  store i32 1, ptr %p
  store i32 2, ptr %p
  call void @nocap(ptr %p)
  ret i32 1
}

define i32 @tgt_store_through_frozen_slot() {
  %p = alloca i32
  call void @nocap(ptr %p)
  %q = freeze ptr %p
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  call void @nocap(ptr %p)
  ret i32 %v
}

define i32 @src_store_through_wrapped_pointer(ptr noalias noundef %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret i32 1
}

define i32 @tgt_store_through_wrapped_pointer(ptr noalias noundef %p) {
  %s = insertvalue {ptr} poison, ptr %p, 0
  %q = extractvalue {ptr} %s, 0
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @src_load_through_frozen_pointer(ptr noalias noundef %p) {
  %v = load i32, ptr %p
  store i32 2, ptr %p
  ret i32 %v
}

define i32 @tgt_load_through_frozen_pointer(ptr noalias noundef %p) {
  %q = freeze ptr %p
  store i32 2, ptr %p
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @src_group_sees_two_values(ptr %p) {
  %u = load i32, ptr %p
  store i32 1, ptr %p
  %v = load i32, ptr %p, !invariant.group !0
  ret i32 %v
}

define i32 @tgt_group_sees_two_values(ptr %p) {
  %u = load i32, ptr %p , !invariant.group !0
  store i32 1, ptr %p
  %v = load i32, ptr %p, !invariant.group !0
  ret i32 %v
}

define i32 @src_slot_after_stacksave() {
  %a = alloca i32
  %s = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %s)
  store i32 1, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt_slot_after_stacksave() {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i32
  call void @llvm.stackrestore.p0(ptr %s)
  store i32 1, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src_tail_call_reads_slot() {
  %a = alloca i32
  store i32 1, ptr %a
  %v =  call i32 @argr(ptr %a)
  ret i32 %v
}

define i32 @tgt_tail_call_reads_slot() {
  %a = alloca i32
  store i32 1, ptr %a
  %v = tail call i32 @argr(ptr %a)
  ret i32 %v
}

!0 = !{}
!1 = !{!"root"}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = distinct !{!6}
!7 = distinct !{!7, !6}
!8 = !{!7}
