from django.contrib.auth.views import LogoutView
from django.urls import path

from annotation.access.rules import public
from annotation.accounts.views import account, admin, entry

urlpatterns = [
    path("login/", public(entry.Login.as_view()), name="login"),
    path("logout/", public(LogoutView.as_view()), name="logout"),
    path("start/<str:key>/", entry.first_account, name="first-account"),
    path("password/", entry.forgotten, name="password-forgotten"),
    path("password/<uidb64>/<token>/", public(entry.NewPassword.as_view()), name="password-new"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="account-password"),
    path("account/email/", account.change_email, name="account-email"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="token-revoke"),
    path("accounts/", admin.accounts, name="accounts"),
    path("accounts/<int:user_id>/reset/", admin.reset_link, name="account-reset"),
    path("accounts/<int:user_id>/active/", admin.set_active, name="account-active"),
]
