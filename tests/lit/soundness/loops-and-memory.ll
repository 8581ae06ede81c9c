; Wrong pairs about loops and memory. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-14: "verdict":{{ ?}}"unknown"

@g = global ptr null
declare void @free(ptr)
declare i1 @more()
declare void @see(float)
declare noalias ptr @make()
declare i32 @pure(ptr) memory(none) nounwind willreturn
declare i32 @argr(ptr captures(none)) memory(argmem: read) nounwind willreturn

; The source does not capture %p, but the target does for a while.
define i32 @src_target_alone_stores_the_pointer(ptr noalias %p) {
  %v = load i32, ptr %p
  store i32 1, ptr %p
  store ptr null, ptr @g
  ret i32 %v
}

define i32 @tgt_target_alone_stores_the_pointer(ptr noalias %p) {
  store ptr %p, ptr @g
  %q = load ptr, ptr @g
  store i32 1, ptr %q
  %v = load i32, ptr %p
  store ptr null, ptr @g
  ret i32 %v
}

define i32 @src_target_alone_has_a_slot(ptr noalias %p, i64 %i) {
  %v = load i32, ptr %p
  store i32 1, ptr %p
  ret i32 %v
}

define i32 @tgt_target_alone_has_a_slot(ptr noalias %p, i64 %i) {
  %s = alloca [2 x ptr]
  %c = icmp eq ptr %s, %p
  %d = and i1 %c, %c
  store ptr %p, ptr %s
  %q = load ptr, ptr %s
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @src_target_alone_stores_an_allocation() {
  %p = call ptr @make()
  %v = load i32, ptr %p
  store i32 1, ptr %p
  store ptr null, ptr @g
  ret i32 %v
}

define i32 @tgt_target_alone_stores_an_allocation() {
  %p = call ptr @make()
  store ptr %p, ptr @g
  %q = load ptr, ptr @g
  store i32 1, ptr %q
  %v = load i32, ptr %p
  store ptr null, ptr @g
  ret i32 %v
}

define i32 @src_target_alone_stores_a_slot(i64 %i) {
  %s = alloca [2 x i32]
  %p = getelementptr i32, ptr %s, i64 %i
  store i32 0, ptr %p
  %v = load i32, ptr %p
  store i32 1, ptr %p
  store ptr null, ptr @g
  ret i32 %v
}

define i32 @tgt_target_alone_stores_a_slot(i64 %i) {
  %s = alloca [2 x i32]
  %p = getelementptr i32, ptr %s, i64 %i
  store i32 0, ptr %p
  store ptr %p, ptr @g
  %q = load ptr, ptr @g
  store i32 1, ptr %q
  %v = load i32, ptr %p
  store ptr null, ptr @g
  ret i32 %v
}

; No claim compares %s, and yet the two loads from it differ.
define i32 @src_two_reads_of_a_lone_slot(ptr %p, ptr %q, i64 %i, i64 %j, i1 %c) {
e:
  %s = alloca [2 x ptr]
  %si = getelementptr ptr, ptr %s, i64 %i
  %sj = getelementptr ptr, ptr %s, i64 %j
  store ptr %p, ptr %si
  %a = load ptr, ptr %si
  store ptr %q, ptr %sj
  %b = load ptr, ptr %si
  br i1 %c, label %x, label %m
x:
  br label %m
m:
  %r = phi ptr [%a, %e], [%b, %x]
  store i32 1, ptr %a
  %v = load i32, ptr %r
  ret i32 %v
}

define i32 @tgt_two_reads_of_a_lone_slot(ptr %p, ptr %q, i64 %i, i64 %j, i1 %c) {
e:
  br i1 %c, label %x, label %m
x:
  br label %m
m:
  store i32 1, ptr %p
  ret i32 1
}

; The call reads nothing, but promises that %p lives.
define i32 @src_pure_call_sunk_past_free(ptr %p) {
  %v = call i32 @pure(ptr dereferenceable(4) %p)
  call void @free(ptr %p)
  ret i32 %v
}

define i32 @tgt_pure_call_sunk_past_free(ptr %p) {
  call void @free(ptr %p)
  %v = call i32 @pure(ptr dereferenceable(4) %p)
  ret i32 %v
}

define i32 @src_reader_sunk_past_free(ptr noalias %p, ptr %q) {
  %v = call i32 @argr(ptr dereferenceable(4) %p)
  call void @free(ptr %q)
  ret i32 %v
}

define i32 @tgt_reader_sunk_past_free(ptr noalias %p, ptr %q) {
  call void @free(ptr %q)
  %v = call i32 @argr(ptr dereferenceable(4) %p)
  ret i32 %v
}

; The switch's first successor is its default, and the branch's is its case.
define i32 @src_early_exit_is_a_case(i1 noundef %c) mustprogress {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%n, %b]
  %t = icmp eq i32 %i, 5
  switch i1 %t, label %b [i1 true, label %x]
b:
  %n = add i32 %i, 1
  br label %l
x:
  ret i32 1
}

define i32 @tgt_early_exit_is_a_case(i1 noundef %c) {
e:
  br label %l
l:
  %t = icmp eq i1 false, true
  br i1 %t, label %x, label %b
b:
  br label %l
x:
  ret i32 1
}

define i32 @src_early_exit_is_a_wide_case(i32 noundef %c) mustprogress {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%n, %b]
  switch i32 %i, label %b [i32 5, label %x]
b:
  %n = add i32 %i, 1
  br label %l
x:
  ret i32 1
}

define i32 @tgt_early_exit_is_a_wide_case(i32 noundef %c) {
e:
  br label %l
l:
  %t = icmp eq i32 %c, 5
  br i1 %t, label %x, label %b
b:
  br label %l
x:
  ret i32 1
}

; The counter is exact in the copy of the header at %p, and not in the other.
define void @src_float_counter_is_peeled_last() {
e:
  br label %o
o:
  br label %h
h:
  %f = phi float [0.0, %o], [%n, %b]
  call void @see(float %f)
  %c = call i1 @more()
  br i1 %c, label %b, label %o
b:
  %n = fadd float %f, 4194305.0
  br label %h
}

define void @tgt_float_counter_is_peeled_last() {
e:
  br label %h
h:
  %i = phi i32 [0, %e], [%n, %b], [4194305, %pb]
  %f = sitofp i32 %i to float
  call void @see(float %f)
  %c = call i1 @more()
  br i1 %c, label %b, label %p
b:
  %n = add i32 %i, 4194305
  br label %h
p:
  %z = sitofp i32 0 to float
  call void @see(float %z)
  %d = call i1 @more()
  br i1 %d, label %pb, label %p
pb:
  br label %h
}

; The two bytes of %x go together, also after a join.
define i16 @src_set_in_memory(ptr noundef %p, i1 noundef %c) {
e:
  %x = sext i1 undef to i16
  store i16 %x, ptr %p
  br i1 %c, label %a, label %m
a:
  store i16 0, ptr %p
  br label %m
m:
  %v = load i16, ptr %p
  ret i16 %v
}

define i16 @tgt_set_in_memory(ptr noundef %p, i1 noundef %c) {
e:
  %x = sext i1 undef to i16
  store i16 %x, ptr %p
  br i1 %c, label %a, label %m
a:
  store i16 0, ptr %p
  br label %m
m:
  %q = getelementptr i8, ptr %p, i64 1
  %l = load i8, ptr %p
  %h = load i8, ptr %q
  %lw = zext i8 %l to i16
  %hw = zext i8 %h to i16
  %s = shl i16 %hw, 8
  %v = or i16 %s, %lw
  ret i16 %v
}

; The store to %p overwrites the 7 only if both freezes pick alike.
define void @src_target_choices_are_not_equal(ptr noundef %a, ptr noundef %b, i1 noundef %c) {
e:
  %x = select i1 undef, ptr %a, ptr %b
  %p = freeze ptr %x
  %q = freeze ptr %x
  store i32 1, ptr %q
  store i32 2, ptr %p
  br i1 %c, label %l, label %r
l:
  ret void
r:
  ret void
}

define void @tgt_target_choices_are_not_equal(ptr noundef %a, ptr noundef %b, i1 noundef %c) {
e:
  %x = select i1 undef, ptr %a, ptr %b
  %p = freeze ptr %x
  %q = freeze ptr %x
  store i32 1, ptr %q
  store i32 7, ptr %q
  br i1 %c, label %l, label %r
l:
  store i32 2, ptr %p
  ret void
r:
  store i32 2, ptr %p
  ret void
}

; %h is apart from %q, and refined by %w, but only because it is poison.
define i32 @src_hole_at_poison(ptr noalias %a, ptr noalias %q, i1 noundef %c, i1 noundef %d) {
e:
  %h = select i1 %c, ptr %a, ptr poison
  %w = select i1 %c, ptr %a, ptr %q
  store i32 1, ptr %w
  br i1 %d, label %k, label %j
k:
  store i32 3, ptr %w
  br label %j
j:
  %v = load i32, ptr %q
  store i32 0, ptr %w
  br i1 %c, label %y, label %x
y:
  store i32 0, ptr %h
  br i1 %d, label %z, label %t
z:
  ret i32 0
t:
  ret i32 0
x:
  ret i32 %v
}

define i32 @tgt_hole_at_poison(ptr noalias %a, ptr noalias %q, i1 noundef %c, i1 noundef %d) {
e:
  %h = select i1 %c, ptr %a, ptr poison
  %w = select i1 %c, ptr %a, ptr %q
  store i32 1, ptr %w
  store i32 2, ptr %w
  br i1 %d, label %k, label %j
k:
  store i32 3, ptr %w
  br label %j
j:
  %v = load i32, ptr %q
  store i32 0, ptr %w
  br i1 %c, label %y, label %x
y:
  br i1 %d, label %z, label %t
z:
  store i32 0, ptr %h
  ret i32 0
t:
  store i32 0, ptr %h
  ret i32 0
x:
  ret i32 %v
}

define i16 @src_set_through_alias(ptr noundef %p, ptr noundef %r) {
  %x = sext i1 undef to i16
  store i16 0, ptr %p
  store i16 %x, ptr %r
  %v = load i16, ptr %p
  ret i16 %v
}

define i16 @tgt_set_through_alias(ptr noundef %p, ptr noundef %r) {
  %x = sext i1 undef to i16
  store i16 0, ptr %p
  store i16 %x, ptr %r
  %q = getelementptr i8, ptr %p, i64 1
  %l = load i8, ptr %p
  %h = load i8, ptr %q
  %lw = zext i8 %l to i16
  %hw = zext i8 %h to i16
  %s = shl i16 %hw, 8
  %v = or i16 %s, %lw
  ret i16 %v
}
