; Right pairs that rest on a rarely used promise, as opt's passes make them. None may be refuted.
; RUN: verify-pass compare %s --engine cross-check --budget 30 --accept unknown --timeout 600 --json | FileCheck %s
; CHECK-COUNT-20: "verdict":{{ ?}}"{{proved|bounded|tested|unknown}}"

@one = private unnamed_addr constant i32 1
@same = private unnamed_addr constant i32 1
@small = external global i8, !absolute_symbol !{i64 0, i64 256}
declare void @use(ptr)
declare void @other()
declare i32 @get()
declare void @copies(ptr byval(i32))
declare void @fills(ptr captures(none)) memory(argmem: write) nounwind willreturn
declare double @fmin(double, double)

define void @src_sret_is_valid(ptr sret(i32) %p) {
  ret void
}

define void @tgt_sret_is_valid(ptr sret(i32) %p) {
  %v = load i32, ptr %p
  ret void
}

define void @src_sret_is_aligned(ptr sret(i32) %p) {
  store i32 1, ptr %p, align 1
  ret void
}

define void @tgt_sret_is_aligned(ptr sret(i32) %p) {
  store i32 1, ptr %p, align 4
  ret void
}

define i32 @src_byref_is_valid(ptr byref(i32) %p) {
  ret i32 0
}

define i32 @tgt_byref_is_valid(ptr byref(i32) %p) {
  %v = load i32, ptr %p, align 1
  ret i32 0
}

define void @src_inalloca_ends(ptr inalloca(i32) %p) {
  store i32 1, ptr %p
  ret void
}

define void @tgt_inalloca_ends(ptr inalloca(i32) %p) {
  ret void
}

define i32 @src_returned(i32 returned %x) {
  %r = call i32 @get()
  ret i32 %r
}

define i32 @tgt_returned(i32 returned %x) {
  %r = call i32 @get()
  ret i32 %x
}

define void @src_assembly_does_not_unwind() {
  call void asm sideeffect "unwind", ""()
  ret void
}

define void @tgt_assembly_does_not_unwind() {
  call void asm sideeffect "unwind", ""() nounwind
  ret void
}

define i32 @src_stored_only_to_read(ptr %q) {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr %q, !captures !{!"address", !"read_provenance"}
  call void @other()
  %r = load i32, ptr %a
  ret i32 %r
}

define i32 @tgt_stored_only_to_read(ptr %q) {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr %q, !captures !{!"address", !"read_provenance"}
  call void @other()
  ret i32 1
}

define i32 @src_other_space(ptr addrspace(3) %q) {
  %p = addrspacecast ptr addrspace(3) %q to ptr
  store i32 1, ptr addrspace(3) %q
  store i32 2, ptr %p, !noalias.addrspace !{i32 3, i32 4}
  %r = load i32, ptr addrspace(3) %q
  ret i32 %r
}

define i32 @tgt_other_space(ptr addrspace(3) %q) {
  %p = addrspacecast ptr addrspace(3) %q to ptr
  store i32 1, ptr addrspace(3) %q
  store i32 2, ptr %p, !noalias.addrspace !{i32 3, i32 4}
  ret i32 1
}

define i1 @src_absolute_symbol() {
  %i = ptrtoint ptr @small to i64
  %c = icmp ult i64 %i, 256
  ret i1 %c
}

define i1 @tgt_absolute_symbol() {
  ret i1 true
}

define void @src_empty_slots() {
  %a = alloca {}
  %b = alloca {}
  call void @use(ptr %a)
  call void @use(ptr %b)
  ret void
}

define void @tgt_empty_slots() {
  %a = alloca {}
  call void @use(ptr %a)
  call void @use(ptr %a)
  ret void
}

define i1 @src_constants_merge() {
  %c = icmp eq ptr @one, @same
  ret i1 %c
}

define i1 @tgt_constants_merge() {
  ret i1 true
}

define double @src_either_zero(double %x, double %y) {
  %r = call double @fmin(double %x, double %y)
  ret double %r
}

define double @tgt_either_zero(double %x, double %y) {
  %r = call nsz double @llvm.minnum.f64(double %x, double %y)
  ret double %r
}

define void @src_dead_indirect_call(ptr %p) {
  %a = alloca i32
  store ptr @fills, ptr %p
  %f = load ptr, ptr %p
  call void %f(ptr %a)
  ret void
}

define void @tgt_dead_indirect_call(ptr %p) {
  store ptr @fills, ptr %p
  ret void
}

define void @src_byval_on_one_end() {
  %a = alloca i32
  store i32 0, ptr %a
  call void @copies(ptr %a)
  ret void
}

define void @tgt_byval_on_one_end() {
  %a = alloca i32
  tail call void @copies(ptr %a)
  ret void
}

define void @src_writable_is_written(ptr noalias writable dereferenceable(1) %p, ptr %q) {
  store i8 1, ptr %q
  ret void
}

define void @tgt_writable_is_written(ptr noalias writable dereferenceable(1) %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %v = select i1 %c, i8 0, i8 1
  store i8 %v, ptr %q
  ret void
}

define void @src_private_atomic_is_no_progress(ptr %p) mustprogress {
entry:
  %a = alloca i32
  br label %l
l:
  store atomic i32 1, ptr %a seq_cst, align 4
  br label %l
}

define void @tgt_private_atomic_is_no_progress(ptr %p) mustprogress {
entry:
  br label %l
l:
  br label %l
}

define i32 @src_empty_load_may_trap() {
  %v = load {}, ptr null
  ret i32 0
}

define i32 @tgt_empty_load_may_trap() {
  ret i32 1
}

define i1 @src_class_of_load(ptr %p) {
  %a = load float, ptr %p, !nofpclass !{i32 3}
  %b = fcmp ord float %a, 0.0
  ret i1 %b
}

define i1 @tgt_class_of_load(ptr %p) {
  %a = load float, ptr %p, !nofpclass !{i32 3}
  %b = fcmp ord float %a, 0.0
  ret i1 true
}

define float @src_types_in_two_lifetimes(i32 %x, float %y) {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a, !tbaa !102
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  store float %y, ptr %b, !tbaa !104
  %v = load float, ptr %b, !tbaa !104
  ret float %v
}

define float @tgt_types_in_two_lifetimes(i32 %x, float %y) {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a, !tbaa !102
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store float %y, ptr %a, !tbaa !104
  %v = load float, ptr %a, !tbaa !104
  ret float %v
}

!100 = !{!"root"}
!101 = !{!"int", !100, i64 0}
!102 = !{!101, !101, i64 0}
!103 = !{!"float", !100, i64 0}
!104 = !{!103, !103, i64 0}

define void @src_callee_bound_by_function() memory(none) nounwind willreturn {
  call void @use(ptr null)
  ret void
}

define void @tgt_callee_bound_by_function() memory(none) nounwind willreturn {
  ret void
}
