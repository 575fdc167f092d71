from django.urls import include, path

from annotation.teams.views import adjudication, dashboard, discussion, members, publishing, rounds, work

team = [
    path("", dashboard.dashboard, name="team"),
    path("assignments/", work.assignments, name="assignments"),
    path("assignments/assign/", work.assign, name="assign"),
    path("assignments/approve/", work.approve_chosen, name="approve-chosen"),
    path("rounds/", rounds.round_list, name="rounds"),
    path("rounds/new/", rounds.new_round, name="round-new"),
    path("rounds/<int:round_id>/", rounds.round_page, name="round"),
    path("rounds/<int:round_id>/close/", rounds.close, name="round-close"),
    path("rounds/<int:round_id>/delete/", rounds.delete, name="round-delete"),
    path("rounds/<int:round_id>/take-over/", rounds.take_over, name="round-take-over"),
    path("rounds/<int:round_id>/concepts/<int:concept_id>/", adjudication.compare, name="compare"),
    path("rounds/<int:round_id>/concepts/<int:concept_id>/settle/", adjudication.settle, name="settle"),
    path("discussion/", discussion.all_comments, name="discussion"),
    path("members/", members.member_list, name="members"),
    path("members/add/", members.add, name="member-add"),
    path("members/leave/", members.leave, name="member-leave"),
    path("members/<int:user_id>/role/", members.set_role, name="member-role"),
    path("members/<int:user_id>/remove/", members.remove, name="member-remove"),
    path("invitations/", members.invite, name="invite"),
    path("invitations/<int:invitation_id>/withdraw/", members.withdraw, name="invitation-withdraw"),
    path("publishing/", publishing.snapshot_list, name="publishing"),
    path("publishing/<int:snapshot_id>/publish/", publishing.publish, name="publish"),
    path("publishing/<int:snapshot_id>/unpublish/", publishing.unpublish, name="unpublish"),
]

concept = [
    path("approve/", work.approve, name="concept-approve"),
    path("send-back/", work.send_back, name="concept-send-back"),
    path("comments/", discussion.thread, name="concept-thread"),
    path("comments/add/", discussion.comment, name="comment-add"),
    path("comments/<int:comment_id>/remove/", discussion.remove_comment, name="comment-remove"),
]

urlpatterns = [
    path("inbox/", discussion.inbox, name="inbox"),
    path("inbox/<int:notice_id>/", discussion.open_notice, name="notice"),
    path("join/<str:key>/", members.invitation, name="invitation"),
    path("published/<int:snapshot_id>/", publishing.publication, name="publication"),
    path("published/<int:snapshot_id>/<slug:format_name>/", publishing.published_file, name="published-file"),
    path("datasets/<int:dataset_id>/team/", include(team)),
    path("datasets/<int:dataset_id>/concepts/<int:concept_id>/", include(concept)),
]
