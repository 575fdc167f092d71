from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from annotation.access.rules import public
from annotation.accounts import views
from annotation.accounts.services import first_account_key

login = LoginView.as_view(template_name="accounts/login.html", extra_context={"awaits_first": first_account_key})

urlpatterns = [
    path("login/", public(login), name="login"),
    path("logout/", public(LogoutView.as_view()), name="logout"),
    path("start/<str:key>/", views.first_account, name="first-account"),
]
