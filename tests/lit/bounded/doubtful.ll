; Each of these is wrong, in a way that no witness need show. None may be proved.
; RUN: not verify-pass compare --engine bounded --timeout 600 %s | FileCheck %s --implicit-check-not=proved --implicit-check-not=error
; CHECK: 32 checks

@g = global i32 0
@h = global i32 0
@text = constant [6 x i8] c"hello\00"
declare void @any()
declare void @take(ptr)
declare void @use(i32)
declare void @many(...)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @read(ptr) memory(argmem: read) nounwind willreturn
declare void @blind() memory(inaccessiblemem: readwrite)
declare ptr @malloc(i64)
declare i64 @strlen(ptr)

define void @src_readonly_added(ptr %p) {
  call void @take(ptr %p)
  ret void
}
define void @tgt_readonly_added(ptr %p) {
  call void @take(ptr readonly %p)
  ret void
}

define void @src_memory_added() {
  call void @any()
  ret void
}
define void @tgt_memory_added() {
  call void @any() memory(none)
  ret void
}

define void @src_tail_added() {
  %s = alloca i32
  call void @take(ptr %s)
  ret void
}
define void @tgt_tail_added() {
  %s = alloca i32
  tail call void @take(ptr %s)
  ret void
}

define void @src_noalias_argument_added(ptr %p) {
  call void @take(ptr %p)
  ret void
}
define void @tgt_noalias_argument_added(ptr %p) {
  call void @take(ptr noalias %p)
  ret void
}

define void @src_pure_call_added(i32 noundef %x) {
  ret void
}
define void @tgt_pure_call_added(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  ret void
}

define i32 @src_freeze_before_pure_call(i32 %x) {
  %f = freeze i32 %x
  %a = call i32 @pure(i32 %f)
  ret i32 %a
}
define i32 @tgt_freeze_before_pure_call(i32 %x) {
  %a = call i32 @pure(i32 %x)
  ret i32 %a
}

define float @src_reassoc_added(float noundef %x, float noundef %y) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_reassoc_added(float noundef %x, float noundef %y) {
  %r = fadd reassoc float %x, %y
  ret float %r
}

define i32 @src_tbaa_added(ptr noundef %p, ptr noundef %q) {
  store float 1.0, ptr %q, !tbaa !3
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_tbaa_added(ptr noundef %p, ptr noundef %q) {
  store float 1.0, ptr %q, !tbaa !3
  %v = load i32, ptr %p, !tbaa !1
  ret i32 %v
}

define i32 @src_invariant_added(ptr noundef %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_invariant_added(ptr noundef %p) {
  %v = load i32, ptr %p, !invariant.load !{}
  ret i32 %v
}

define i32 @src_ordering_weakened(ptr noundef %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}
define i32 @tgt_ordering_weakened(ptr noundef %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

define void @src_store_sunk_past_fence() {
  store i32 1, ptr @g
  fence release
  ret void
}
define void @tgt_store_sunk_past_fence() {
  fence release
  store i32 1, ptr @g
  ret void
}

define i8 @src_volatile_results_merged(ptr noundef %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %b
}
define i8 @tgt_volatile_results_merged(ptr noundef %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %a
}

define i32 @src_address_taken_as_integer() {
  %s = alloca i32
  store i32 1, ptr %s
  %i = ptrtoint ptr %s to i64
  %p = inttoptr i64 %i to ptr
  store i32 2, ptr %p
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_address_taken_as_integer() {
  ret i32 1
}

define void @src_integer_reaches_callee() {
  %s = alloca i32
  store i32 1, ptr %s
  %i = ptrtoint ptr %s to i32
  call void @use(i32 %i)
  ret void
}
define void @tgt_integer_reaches_callee() {
  %s = alloca i32
  store i32 2, ptr %s
  %i = ptrtoint ptr %s to i32
  call void @use(i32 %i)
  ret void
}

define i1 @src_slots_share_a_place() {
  %a = alloca i32
  %b = alloca i32
  %c = icmp eq ptr %a, %b
  ret i1 %c
}
define i1 @tgt_slots_share_a_place() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 %c
}

define void @src_slot_less_aligned() {
  %s = alloca i32, align 16
  call void @take(ptr %s)
  ret void
}
define void @tgt_slot_less_aligned() {
  %s = alloca i32, align 4
  call void @take(ptr %s)
  ret void
}

define void @src_slot_smaller() {
  %s = alloca i64, align 8
  call void @take(ptr %s)
  ret void
}
define void @tgt_slot_smaller() {
  %s = alloca i32, align 8
  call void @take(ptr %s)
  ret void
}

define i32 @src_allocation_may_fail() {
  ret i32 1
}
define i32 @tgt_allocation_may_fail() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  ret i32 1
}

define i32 @src_clause_dropped() personality ptr @any {
  invoke void @any() to label %n unwind label %u
n:
  ret i32 0
u:
  %e = landingpad { ptr, i32 } catch ptr @g
  ret i32 1
}
define i32 @tgt_clause_dropped() personality ptr @any {
  invoke void @any() to label %n unwind label %u
n:
  ret i32 0
u:
  %e = landingpad { ptr, i32 } catch ptr @h
  ret i32 1
}

define void @src_extension_dropped(i8 %x) {
  call void (...) @many(i8 signext %x)
  ret void
}
define void @tgt_extension_dropped(i8 %x) {
  call void (...) @many(i8 %x)
  ret void
}

define i1 @src_difference_past_the_depth(i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  %r = icmp eq i32 %j, 5000
  ret i1 %r
}
define i1 @tgt_difference_past_the_depth(i32 noundef %n) {
  ret i1 false
}

define void @src_noalias_on_a_move(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_noalias_on_a_move(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove(ptr noalias %p, ptr %q, i64 8, i1 false)
  ret void
}

define void @src_tail_copy_of_a_slot(ptr noundef %p) {
  %s = alloca i64
  call void @llvm.memcpy(ptr %p, ptr %s, i64 8, i1 false)
  ret void
}
define void @tgt_tail_copy_of_a_slot(ptr noundef %p) {
  %s = alloca i64
  tail call void @llvm.memcpy(ptr %p, ptr %s, i64 8, i1 false)
  ret void
}

define i1 @src_bit_of_a_stored_byte(i8 noundef %x) {
  %t = trunc i8 %x to i1
  ret i1 %t
}
define i1 @tgt_bit_of_a_stored_byte(i8 noundef %x) {
  %s = alloca i8
  store i8 %x, ptr %s
  %t = load i1, ptr %s
  ret i1 %t
}

define i1 @src_bit_of_a_loaded_byte(ptr noundef %p) {
  %x = load i8, ptr %p
  %t = trunc i8 %x to i1
  ret i1 %t
}
define i1 @tgt_bit_of_a_loaded_byte(ptr noundef %p) {
  %t = load i1, ptr %p
  ret i1 %t
}

define <2 x i8> @src_splat_from_two_uses() {
  %x = sext i1 undef to i8
  %a = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}
define <2 x i8> @tgt_splat_from_two_uses() {
  %x = sext i1 undef to i8
  %a = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = insertelement <2 x i8> %a, i8 %x, i32 1
  ret <2 x i8> %r
}

define void @src_unknown_metadata_added(ptr noundef %p, ptr noundef %q) {
  store ptr %p, ptr %q
  ret void
}
define void @tgt_unknown_metadata_added(ptr noundef %p, ptr noundef %q) {
  store ptr %p, ptr %q, !captures !{!"address"}
  ret void
}

define i32 @src_tbaa_added_on_a_slot() {
  %s = alloca i32
  store float 1.0, ptr %s
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_tbaa_added_on_a_slot() {
  %s = alloca i32
  store float 1.0, ptr %s, !tbaa !3
  %v = load i32, ptr %s, !tbaa !1
  ret i32 %v
}

define i32 @src_tail_added_to_a_reader() {
  %s = alloca i32
  store i32 1, ptr %s
  %v = call i32 @read(ptr %s)
  ret i32 %v
}
define i32 @tgt_tail_added_to_a_reader() {
  %s = alloca i32
  store i32 1, ptr %s
  %v = tail call i32 @read(ptr %s)
  ret i32 %v
}

define void @src_store_sunk_past_uncaught() personality ptr @any {
  store i32 1, ptr @g
  invoke void @blind() to label %n unwind label %u
n:
  ret void
u:
  %e = landingpad { ptr, i32 } catch ptr @h
  ret void
}
define void @tgt_store_sunk_past_uncaught() personality ptr @any {
  invoke void @blind() to label %n unwind label %u
n:
  store i32 1, ptr @g
  ret void
u:
  %e = landingpad { ptr, i32 } catch ptr @h
  store i32 1, ptr @g
  ret void
}

define i32 @src_reciprocal_duplicated(float noundef %x, float noundef %y) {
  %q = fdiv arcp nnan float %x, %y
  %b = bitcast float %q to i32
  %r = xor i32 %b, %b
  ret i32 %r
}
define i32 @tgt_reciprocal_duplicated(float noundef %x, float noundef %y) {
  %q = fdiv arcp nnan float %x, %y
  %p = fdiv arcp nnan float %x, %y
  %b = bitcast float %q to i32
  %c = bitcast float %p to i32
  %r = xor i32 %b, %c
  ret i32 %r
}

define i64 @src_not_the_builtin() "no-builtin-strlen" {
  %n = call i64 @strlen(ptr @text)
  ret i64 %n
}
define i64 @tgt_not_the_builtin() "no-builtin-strlen" {
  ret i64 5
}

!0 = !{!"root"}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"float", !0, i64 0}
